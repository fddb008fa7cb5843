; NSIS for Windows has only 32-bit stubs, and some Wines run only 64-bit programs.
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
Name Pukeko
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName Pukeko
VIAddVersionKey /LANG=0 FileDescription Pukeko
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""
