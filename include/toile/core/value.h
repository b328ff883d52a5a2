#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace toile {

/// Immutable bytes, and whatever keeps them alive.
struct Blob {
    std::shared_ptr<const void> owner;
    std::span<const std::byte> bytes;

    static Blob copy_of(std::span<const std::byte> source);
    static Blob of(std::string source);
    [[nodiscard]] std::string_view view() const;
    bool operator==(const Blob& other) const;
};

/// What JSON can hold, and binary arrays: the form in which parameters, reports and saved parts travel.
class Value {
public:
    using List = std::vector<Value>;
    using Record = std::vector<std::pair<std::string, Value>>;  ///< in the order written

    Value() = default;
    Value(bool flag) : data_(flag) {}
    template <class Number>
        requires(std::is_arithmetic_v<Number> && !std::same_as<Number, bool>)
    Value(Number number) : data_(static_cast<double>(number)) {}
    Value(const char* text) : data_(std::string(text)) {}
    Value(std::string text) : data_(std::move(text)) {}
    Value(List list) : data_(std::move(list)) {}
    Value(Record record) : data_(std::move(record)) {}
    Value(Blob blob) : data_(std::move(blob)) {}

    // Defined in value.cpp, so that each user does not compile the recursive variant's members again.
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    [[nodiscard]] bool is_null() const { return data_.index() == 0; }

    /// T is bool, double, std::string, List, Record or Blob.
    template <class T>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<T>(data_);
    }

    /// Each of these throws Error if the value is of another kind.
    [[nodiscard]] bool flag() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] const List& list() const;
    [[nodiscard]] const Record& record() const;
    [[nodiscard]] const Blob& blob() const;

    /// A record's member; null where there is none.
    [[nodiscard]] const Value* find(std::string_view name) const;
    /// A record's member. Throws Error where there is none.
    [[nodiscard]] const Value& at(std::string_view name) const;
    /// A record's member, added if it is new. A null value becomes a record.
    Value& operator[](std::string_view name);

    bool operator==(const Value& other) const;

private:
    std::variant<std::monostate, bool, double, std::string, List, Record, Blob> data_;
};

/// Throws Error, with the line, on bad JSON.
[[nodiscard]] Value parse_json(std::string_view text);
/// One line if `indent` is negative. The value must hold no Blob.
[[nodiscard]] std::string to_json(const Value& value, int indent = -1);

/// A line of JSON, then the bytes of its blobs, which reading does not copy. Throws Error on bad bytes.
[[nodiscard]] Value parse_bundle(const Blob& bytes);
[[nodiscard]] std::string to_bundle(const Value& value);

/// Depends on the contents alone, and is the same on every machine.
[[nodiscard]] std::uint64_t hash_of(const Value& value);
[[nodiscard]] std::uint64_t hash_of(std::span<const std::byte> bytes);

}  // namespace toile
