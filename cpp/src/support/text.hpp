// The wording of errors and notes.
#pragma once

#include <cmath>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "grank/basics.hpp"

namespace grank {

/// Joins its arguments. Numbers keep three significant digits, or all before the point.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  const auto write = [&out](const auto& part) {
    if constexpr (std::is_floating_point_v<std::decay_t<decltype(part)>>) {
      const double size = std::abs(part);
      out.precision(size >= 999 && size < 1e12 ? 1 + static_cast<int>(std::log10(size + 0.5)) : 3);
    }
    out << part;
  };
  (write(parts), ...);
  return out.str();
}

/// "1 row", "2 rows".
inline std::string counted(Index count, const std::string& noun) {
  return text(count, ' ', noun, count == 1 ? "" : "s");
}

/// The first few items, and the number of the rest.
inline std::string listed(const std::vector<std::string>& items) {
  constexpr std::size_t kShown = 8;
  std::string list;
  for (std::size_t i = 0; i < items.size() && i < kShown; ++i) list += (i ? ", " : "") + items[i];
  return items.size() > kShown ? text(list, " and ", items.size() - kShown, " more") : list;
}

class ColumnNames {
 public:
  ColumnNames() = default;
  explicit ColumnNames(std::vector<std::string> names) : names_(std::move(names)) {}

  std::string operator[](Index j) const {
    return j < std::ssize(names_) ? text('\'', names_[j], '\'') : text("'x", j, '\'');
  }

  /// "column 'a'", "columns 'a', 'b'".
  std::string phrase(const std::vector<Index>& columns) const {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const Index j : columns) names.push_back((*this)[j]);
    return (columns.size() == 1 ? "column " : "columns ") + listed(names);
  }

 private:
  std::vector<std::string> names_;
};

}  // namespace grank
