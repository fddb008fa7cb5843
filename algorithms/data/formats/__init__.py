"""The files of other programs: LIBSVM, KEEL, Orange, JSON, Stata and SPSS."""
