#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "draft/terms.h"

namespace toile {

/// Whether a formula could use this as a name: letters, digits and '_', with a letter first.
[[nodiscard]] bool is_formula_name(std::string_view name);

/// One formula over numbers, points and lines. One thread at a time may work it out.
class Formula {
public:
    /// Throws Error at text that is no formula.
    explicit Formula(std::string_view text);
    Formula(const Formula&) = delete;
    Formula& operator=(const Formula&) = delete;
    ~Formula();

    /// What it uses, each once: "waist", or "front.neck".
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// `operands` has a term for each name.
    [[nodiscard]] double work_out(std::span<const double> operands, Terms& terms) const;

private:
    class Parser;

    std::string take_name(std::string_view name);

    std::vector<std::string> names_;
    std::unique_ptr<Parser> parser_;
};

}  // namespace toile
