#include "draft/formula.h"

#include <fmt/format.h>
#include <muParserBase.h>

#include <charconv>
#include <cmath>
#include <functional>
#include <set>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile {
namespace {

constexpr std::size_t longest_formula = 1000;
constexpr std::size_t longest_name = 40;

/// muparser hands an operator nothing but its operands. This is null while it only checks a formula.
thread_local Terms* current = nullptr;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
}

bool is_in_name(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

bool is_point(double term) {
    return Terms::kind_of(term) == TermKind::point;
}

template <class Operation>
double of_numbers(double a, double b) {
    return current ? static_cast<double>(Operation{}(Terms::number(a), Terms::number(b))) : 0;
}

template <class Operation>
double of_like_terms(double a, double b) {
    return is_point(a) ? current->keep(Operation{}(current->point(a), current->point(b))) : of_numbers<Operation>(a, b);
}

double product(double a, double b) {
    if (is_point(b)) {
        std::swap(a, b);
    }
    return is_point(a) ? current->keep(current->point(a) * Terms::number(b)) : of_numbers<std::multiplies<>>(a, b);
}

double quotient(double a, double b) {
    return is_point(a) ? product(a, 1 / Terms::number(b)) : of_numbers<std::divides<>>(a, b);
}

struct Power {
    double operator()(double a, double b) const { return std::pow(a, b); }
};

struct Operator {
    const char* sign;
    double (*call)(double, double);
    unsigned precedence;
};

constexpr std::array operators = std::to_array<Operator>({
    {"||", of_numbers<std::logical_or<>>, mu::prLOR},
    {"&&", of_numbers<std::logical_and<>>, mu::prLAND},
    {"<", of_numbers<std::less<>>, mu::prCMP},
    {">", of_numbers<std::greater<>>, mu::prCMP},
    {"<=", of_numbers<std::less_equal<>>, mu::prCMP},
    {">=", of_numbers<std::greater_equal<>>, mu::prCMP},
    {"==", of_numbers<std::equal_to<>>, mu::prCMP},
    {"!=", of_numbers<std::not_equal_to<>>, mu::prCMP},
    {"+", of_like_terms<std::plus<>>, mu::prADD_SUB},
    {"-", of_like_terms<std::minus<>>, mu::prADD_SUB},
    {"*", product, mu::prMUL_DIV},
    {"/", quotient, mu::prMUL_DIV},
    {"^", of_numbers<Power>, mu::prPOW},
});

double call_function(void* data, const double* arguments, int count) {
    const FormulaFunction& function = *static_cast<const FormulaFunction*>(data);
    const std::span given(arguments, static_cast<std::size_t>(count));
    if (given.size() < function.fewest || given.size() > function.most) {
        throw Error(function.takes.empty() ? "a point has two coordinates"
                                           : fmt::format("'{}' takes: {}", function.name, function.takes));
    }
    return current ? function.call(*current, given) : 0;
}

int read_number(const char* text, int* position, double* number) {
    if (!is_digit(*text) && *text != '.') {
        return 0;
    }
    const auto [end, failure] = std::from_chars(text, text + std::char_traits<char>::length(text), *number);
    *position += static_cast<int>(end - text);
    return failure == std::errc() ? 1 : 0;
}

const FormulaFunction& function_named(std::string_view name) {
    std::vector<std::string> names;
    for (const FormulaFunction& function : formula_functions()) {
        if (function.name == name) {
            return function;
        }
        if (!function.takes.empty()) {
            names.emplace_back(function.name);
        }
    }
    throw_unknown_name("function", name, names);
}

std::string fault_of(const mu::ParserError& error, std::span<const std::string> names) {
    std::string token(trimmed(error.GetToken()));
    token = token.substr(0, token.find_first_of(" )", 1));
    for (std::size_t i = 0; i < names.size(); ++i) {
        token = token == fmt::format("_{}", i) ? names[i] : token;
    }
    switch (error.GetCode()) {
        case mu::ecMISSING_PARENS:
            return "a bracket is not closed";
        case mu::ecMISSING_ELSE_CLAUSE:
        case mu::ecMISPLACED_COLON:
            return "a condition is written 'test ? this : that'";
        case mu::ecUNEXPECTED_PARENS:
        case mu::ecUNEXPECTED_EOF:
        case mu::ecTOO_FEW_PARAMS:
            return "a value is missing";
        default:
            return fmt::format("'{}' is out of place", valid_utf8(token.starts_with("_group") ? "(" : token));
    }
}

}  // namespace

/// It knows only what one formula needs, for there are hundreds.
class Formula::Parser : public mu::ParserBase {
public:
    Parser(const std::string& text, const std::set<std::string_view>& functions, std::size_t operand_count)
        : operands(operand_count) {
        DefineNameChars("0123456789_abcdefghijklmnopqrstuvwxyz");
        DefineOprtChars("+-*/^<>=!&|");
        DefineInfixOprtChars("+-!");
        AddValIdent(read_number);
        EnableOptimizer(false);
        EnableBuiltInOprt(false);
        for (const Operator& each : operators) {
            if (text.find(each.sign) != std::string::npos) {
                DefineOprt(each.sign, each.call, each.precedence, *each.sign == '^' ? mu::oaRIGHT : mu::oaLEFT);
            }
        }
        DefineInfixOprt("-", [](double term) { return product(term, -1); });
        DefineInfixOprt("+", [](double term) { return term; });
        DefineInfixOprt("!", [](double term) { return of_numbers<std::equal_to<>>(term, 0); });
        for (const std::string_view name : functions) {
            DefineFunUserData(std::string(name), call_function, const_cast<FormulaFunction*>(&function_named(name)));
        }
        for (std::size_t i = 0; i < operands.size(); ++i) {
            DefineVar(fmt::format("_{}", i), &operands[i]);
        }
        SetExpr(text);
    }

    std::vector<double> operands;

private:
    void InitCharSets() override {}
    void InitFun() override {}
    void InitConst() override {}
    void InitOprt() override {}
};

bool is_formula_name(std::string_view name) {
    return !name.empty() && name.size() <= longest_name && is_letter(name[0]) && std::ranges::all_of(name, is_in_name);
}

Formula::Formula(std::string_view text) {
    if (text.size() > longest_formula) {
        throw Error(fmt::format("a formula has at most {} characters", longest_formula));
    }
    // Names become numbered operands, and every plain bracket a call, which makes a point of two numbers.
    std::string plain = "_group(";
    std::set<std::string_view> functions{"_group"};
    std::vector<std::size_t> open;  // where each call that is not yet closed starts
    try {
        for (std::size_t at = 0; at < text.size();) {
            std::size_t end = at;
            while (end < text.size() && (is_in_name(text[end]) || text[end] == '.')) {
                ++end;
            }
            const std::string_view word = text.substr(at, std::max(end - at, std::size_t{1}));
            at += word.size();
            if (is_letter(word[0]) && trimmed(text.substr(at)).starts_with('(')) {
                functions.insert(function_named(word).name);
                open.push_back(plain.size());
                plain += fmt::format("{}(", word);
                at = text.find('(', at) + 1;
            } else if (is_letter(word[0]) && (word.ends_with(".x") || word.ends_with(".y"))) {
                functions.insert(word.ends_with('x') ? "_x" : "_y");
                plain += fmt::format("_{}({})", word.back(), take_name(word.substr(0, word.size() - 2)));
            } else if (is_letter(word[0])) {
                plain += take_name(word);
            } else if (word[0] == '_' || word[0] == '"') {
                throw Error(fmt::format("'{}' is out of place", word));
            } else if (std::ranges::all_of(word, is_digit) && at + 1 < text.size() && text[at] == ',' &&
                       is_digit(text[at + 1]) && text.substr(at + 1, 2) != "0" && text.substr(at + 1, 2) != "0)") {
                throw Error("write a decimal with a point (1.5), or two numbers with a space after the comma (1, 5)");
            } else if (word == "(") {
                open.push_back(plain.size());
                plain += "_group(";
            } else if (word == ")") {
                if (open.empty()) {
                    throw Error("a bracket is not opened");
                }
                plain += ')';
                if (const std::string_view axis = text.substr(at, 2); axis == ".x" || axis == ".y") {
                    functions.insert(axis == ".x" ? "_x" : "_y");
                    plain.insert(open.back(), fmt::format("_{}(", axis[1])).push_back(')');
                    at += axis.size();
                }
                open.pop_back();
            } else {
                plain += word;
            }
        }
        parser_ = std::make_unique<Parser>(plain + ")", functions, names_.size());
        current = nullptr;
        parser_->Eval();
    } catch (const mu::ParserError& error) {
        throw Error(fmt::format("in '{}', {}", valid_utf8(text.substr(0, 80)), fault_of(error, names_)));
    } catch (const Error& error) {
        throw Error(fmt::format("in '{}', {}", valid_utf8(text.substr(0, 80)), valid_utf8(error.cause())));
    }
}

Formula::~Formula() = default;

std::string Formula::take_name(std::string_view name) {
    const auto index = static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
    if (index == names_.size()) {
        names_.emplace_back(name);
    }
    return fmt::format("_{}", index);
}

double Formula::work_out(std::span<const double> operands, Terms& terms) const {
    std::ranges::copy(operands, parser_->operands.begin());
    current = &terms;
    const double term = parser_->Eval();
    return Terms::kind_of(term) == TermKind::number ? Terms::number(term) : term;
}

}  // namespace toile
