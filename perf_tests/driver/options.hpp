// The options of the subcommands, as data. Those here are shared; an operation may add its own.
#pragma once

#include <string>
#include <vector>

namespace spalier::bench {

struct Operation;

struct Option {
  std::string name;
  /// Stands for the value in the help, such as "N". It is empty for a flag, and ends in ",..." if
  /// the value is a list.
  std::string placeholder;
  std::string help;
  std::string default_value = {};
  /// The legal values, or items of a list. If there are none, the option's reader checks them.
  std::vector<std::string> choices = {};
};

/// `default_ops` is a list, or "all".
Option op_option(const std::string& help, const std::string& default_ops,
                 const std::vector<std::string>& ops);
/// The --op of SpMV and SpMM.
Option product_op_option();
Option format_option();
Option block_option();
Option columns_option(const std::string& meaning, const std::string& default_columns);
Option layout_option(const std::string& operands, const std::string& default_layouts);
Option batch_option();
/// `subject` is what the algorithm is forced on.
Option algorithm_option(const std::string& subject);
Option values_option();
Option narrow_option();

/// The operation's own options, followed by those that every operation has.
std::vector<Option> options_of(const Operation& operation);

/// The items of a list with commas.
std::vector<std::string> items_of(const std::string& list);

/// Why `value` is not legal for `option`, or nothing if it is.
std::string objection_to(const Option& option, const std::string& value);

}  // namespace spalier::bench
