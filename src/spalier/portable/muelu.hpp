// MueLu's interpreter of parameter lists, with all that a subclass needs.
#pragma once

#include <MueLu_ParameterListInterpreter.hpp>

// The library of Trilinos 16.1 does not export all members of this base class.
#if __has_include(<MueLu_HierarchyManager_def.hpp>)
#include <MueLu_HierarchyManager_def.hpp>
#endif
