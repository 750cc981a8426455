spalier_precompile(spmv.hpp VALUES PREPARED PREPARED_SPMV)
spalier_precompile(spmm.hpp VALUES PREPARED_SPMM)
spalier_precompile(choice.hpp INDICES LAYOUT_CHOOSER)
