spalier_precompile(check/batch.hpp INDICES CHECK BATCH_CHECK)
spalier_precompile(pattern/sorted_source.hpp INDICES SORT LISTER MERGE OCCUPIED_ROWS SORTED_SOURCE)
spalier_precompile(levels/gpu/level_layout.hpp INDICES LEVEL_LAYOUT)
spalier_library_sources(levels/cpu/task_queue.cpp)
# In an object of its own, so that the test of growth can link a counting copy in its place.
spalier_library_sources(levels/cpu/schedule.cpp GROUP schedule)
