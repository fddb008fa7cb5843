"""From a kernel to object code that needs only Python and the C library.

Numba turns each kernel into LLVM's language once. It would also optimise each, and again inside
every caller; here LLVM does that once for an entry, and for any processor or system.
All that Pukeko uses of Numba's private parts is in this file.
"""

import functools
import inspect
import re
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, compiler_lock, registry
from numba.extending import intrinsic

from algorithms.core.kernel_store import symbol_of
from algorithms.core.kernel_types import Array, Compilable, Record

_BYTE, _INT, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_POINTER = _BYTE.as_pointer()
# The starts of PyObject, PyArrayObject and PyArray_Descr, which are fixed for all of NumPy 2.
_HEAD = ir.LiteralStructType([ir.ArrayType(_BYTE, object.__basicsize__ - 8), _POINTER])
_DTYPE = ir.LiteralStructType([_HEAD, _POINTER, _BYTE, _BYTE, _BYTE, _INT, _WORD, _WORD])
_ARRAY = ir.LiteralStructType(
    [_HEAD, _POINTER, _INT, _WORD.as_pointer(), _POINTER, _POINTER, _DTYPE.as_pointer(), _INT]
)
_TYPE, _KIND, _BYTE_ORDER, _ITEM_SIZE = 1, 2, 4, 7
_DATA, _DIMENSIONS, _SHAPE, _DESCRIPTOR, _FLAGS = 1, 2, 3, 6, 7
_CONTIGUOUS = 0x1


def object_code(kernel: Compilable, target: tuple[str, str]) -> bytes:
    """The function `kernel.name(arguments: tuple)`, for LLVM's triple and processor."""
    triple, processor = target
    with compiler_lock.global_compiler_lock:
        lowered = _lowered(kernel)
        library = _Unoptimised(_codegen(), kernel.name)
        with lowered.target_context.push_code_library(library):
            library.add_ir_module(_Entry(kernel, lowered).module)
        library.add_linking_library(lowered.library)
        library.finalize()
        module = library._final_module
        machine = llvm.Target.from_triple(triple).create_target_machine(
            processor, opt=3, codemodel="large", jit=True
        )
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        for value in (*module.functions, *module.global_variables):
            if not value.is_declaration and value.name != kernel.name:
                value.linkage = "internal"
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(3))
        passes.getModulePassManager().run(module, passes)
        for value in (*module.functions, *module.global_variables):
            if re.match(r"(?i)_?(ZN5)?(numba|nrt)", value.name) and value.is_declaration:
                raise TypeError(f"{kernel.name} needs Numba's {value.name} when it runs")
        return bytes(machine.emit_object(module))


class _Unoptimised(codegen.AOTCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass


@functools.cache
def _codegen() -> Any:
    return codegen.AOTCPUCodegen("kernels")


@functools.cache
def _lowered(kernel: Compilable) -> Any:
    *parameters, answer = map(_numba_type, kernel.signature.values())
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = False, "numpy"
    flags.boundscheck, flags.forceinline = kernel.checked, kernel.inline
    contexts = registry.cpu_target.typing_context, registry.cpu_target.target_context
    library = _Unoptimised(_codegen(), kernel.name)
    function = kernel.calling(_callable)
    return compiler.compile_extra(*contexts, function, parameters, answer, flags, {}, library)


@functools.cache
def _callable(kernel: Compilable) -> Any:
    """The kernel as others call it: by its one signature, whatever kind of integer they pass."""
    lowered = _lowered(kernel)

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        context.add_linking_libs([lowered.library])
        return context.call_internal(builder, lowered.fndesc, signature, values)

    def typed(context: Any, *given: Any) -> Any:
        for actual, wanted in zip(given, lowered.signature.args, strict=True):
            truncated = actual in numba.types.real_domain and wanted in numba.types.integer_domain
            if truncated or context.can_convert(actual, wanted) is None:
                raise numba.TypingError(f"{kernel.name} takes {wanted}, not {actual}")
        return lowered.signature, call

    own = inspect.signature(kernel.source)
    first = inspect.Parameter("_context", inspect.Parameter.POSITIONAL_ONLY)
    vars(typed)["__signature__"] = own.replace(parameters=[first, *own.parameters.values()])
    return intrinsic(typed)


def _numba_type(kind: Array | Record | None) -> Any:
    if kind is None:
        return numba.none
    if isinstance(kind, Record):
        members = [_numba_type(member) for member in kind.members.values()]
        return numba.types.BaseTuple.from_types(members, kind.kind)
    number = numba.from_dtype(np.dtype(kind.dtype))
    if not kind.dimensions:
        return number
    # An array that came over a network can start at any address. Allowing that costs nothing.
    return numba.types.Array(number, kind.dimensions, "C", aligned=False)


class _Entry:
    """Checks and unpacks Python's arguments, and calls the kernel without the GIL.

    Doing this in Python would cost more for each array than it costs here for forty.
    """

    def __init__(self, kernel: Compilable, lowered: Any) -> None:
        self._context = context = lowered.target_context
        self.module = context.create_module(kernel.name)
        entry = ir.Function(self.module, ir.FunctionType(_POINTER, [_POINTER]), kernel.name)
        self._builder = builder = ir.IRBuilder(entry.append_basic_block())
        self._python = python = context.get_python_api(builder)
        self._refusal = entry.append_basic_block()
        with builder.goto_block(self._refusal):
            self._raise(TypeError, f"{kernel.name} was given undeclared types")

        signature = lowered.signature
        values = self._members(entry.args[0], signature.args)
        thread = python.save_thread()
        status, answer = context.call_internal_no_propagate(
            builder, lowered.fndesc, signature, values
        )
        python.restore_thread(thread)
        with builder.if_then(status.is_error):
            self._raise(IndexError, f"index out of bounds in {kernel.name}")
        builder.ret(python.from_native_value(signature.return_type, answer))

    def _raise(self, kind: type, text: str) -> None:
        self._python.err_set_string(self._class(kind), text)
        self._builder.ret(_POINTER(None))

    def _class(self, kind: type) -> Any:
        """Its address is given on loading. Numba's own symbols hold only where it is imported."""
        return ir.GlobalVariable(self.module, _BYTE, symbol_of(kind))

    def _value(self, given: Any, kind: Any) -> Any:
        context, builder, python = self._context, self._builder, self._python
        if isinstance(kind, numba.types.Array):
            return self._array(given, kind)
        if isinstance(kind, numba.types.BaseTuple):
            return context.make_tuple(builder, kind, self._members(given, kind))
        if isinstance(kind, numba.types.Float):
            number, read_as = python.float_as_double(given), numba.float64
        elif isinstance(kind, numba.types.Integer):
            number, read_as = python.long_as_longlong(given), numba.int64
        else:
            number, read_as = python.object_istrue(given), numba.int32
        self._require(python.err_occurred(), _POINTER(None))
        return context.cast(builder, number, read_as, kind)

    def _members(self, given: Any, kinds: Any) -> list[Any]:
        self._require(self._python.tuple_size(given), _WORD(len(kinds)))
        members = (self._python.tuple_getitem(given, place) for place in range(len(kinds)))
        return [self._value(member, kind) for member, kind in zip(members, kinds, strict=True)]

    def _array(self, given: Any, kind: Any) -> Any:
        builder, dtype = self._builder, np.dtype(kind.dtype.name)
        given = builder.bitcast(given, _ARRAY.as_pointer())
        wanted = _BYTE(ord(dtype.kind)), _WORD(dtype.itemsize), _INT(kind.ndim)
        self._require(builder.call(self._is_array, [given, *wanted]), cgutils.true_bit)
        lengths = _field(builder, given, _SHAPE)
        shape = [builder.load(builder.gep(lengths, [_INT(axis)])) for axis in range(kind.ndim)]
        strides = [_WORD(dtype.itemsize)]
        for length in reversed(shape[1:]):
            strides.insert(0, builder.mul(strides[0], length))
        array = self._context.make_array(kind)(self._context, builder)
        data = builder.bitcast(_field(builder, given, _DATA), array.data.type)
        self._context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=dtype.itemsize, meminfo=None
        )
        return array._getvalue()

    @functools.cached_property
    def _is_array(self) -> Any:
        parameters = [_ARRAY.as_pointer(), _BYTE, _WORD, _INT]
        function = ir.Function(self.module, ir.FunctionType(ir.IntType(1), parameters), "is_array")
        function.attributes.add("noinline")
        builder = ir.IRBuilder(function.append_basic_block())
        given, kind, item_size, dimensions = function.args

        def require(found: Any, relation: str, wanted: Any) -> None:
            with builder.if_then(builder.not_(builder.icmp_signed(relation, found, wanted))):
                builder.ret(cgutils.false_bit)

        subtype = ir.Function(
            self.module, ir.FunctionType(_INT, [_POINTER] * 2), "PyType_IsSubtype"
        )
        ndarray = self._class(np.ndarray)
        require(builder.call(subtype, [_field(builder, given, 0, _TYPE), ndarray]), "!=", _INT(0))
        require(_field(builder, given, _DIMENSIONS), "==", dimensions)
        layout = _INT(_CONTIGUOUS)
        require(builder.and_(_field(builder, given, _FLAGS), layout), "==", layout)
        dtype = _field(builder, given, _DESCRIPTOR)
        require(_field(builder, dtype, _KIND), "==", kind)
        require(_field(builder, dtype, _ITEM_SIZE), "==", item_size)
        require(_field(builder, dtype, _BYTE_ORDER), "!=", _BYTE(ord(">")))
        builder.ret(cgutils.true_bit)
        return function

    def _require(self, found: Any, wanted: Any) -> None:
        builder = self._builder
        onward = builder.append_basic_block()
        builder.cbranch(builder.icmp_unsigned("==", found, wanted), onward, self._refusal)
        builder.position_at_end(onward)


def _field(builder: Any, structure: Any, *path: int) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, structure, 0, *path))
