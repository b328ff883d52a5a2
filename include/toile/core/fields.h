#pragma once

#include <array>
#include <cstring>
#include <map>
#include <optional>
#include <type_traits>

#include "toile/core/chunked_array.h"
#include "toile/core/error.h"
#include "toile/core/field_info.h"
#include "toile/core/math.h"
#include "toile/core/value.h"

namespace toile {

/// `item` as a Value, by way of its table of fields. Arrays of plain data become blobs.
template <class T>
Value to_value(const T& item);

/// Reads `value` into `item`. Numbers may be text with a unit. Throws Error, naming the field, at an unknown or
/// missing field, a value of the wrong kind, or one out of range.
template <class T>
void read_value(const Value& value, T& item, const FieldInfo& info = {});

template <class T>
T from_value(const Value& value) {
    T item{};
    read_value(value, item);
    return item;
}

namespace field_detail {

struct AnyVisitor {
    void operator()(const auto& /*member*/, const FieldInfo& /*info*/) const {}
};

template <class T, template <class...> class Family>
inline constexpr bool is_a = false;
template <template <class...> class Family, class... Arguments>
inline constexpr bool is_a<Family<Arguments...>, Family> = true;

template <class T>
concept Tabled = requires(T& item) { T::fields(item, AnyVisitor{}); };
template <class T>
concept SmallVector = std::same_as<T, Vec2> || std::same_as<T, Vec3> || std::same_as<T, Vec4>;
template <class T>
concept DenseMatrix = requires { requires T::RowsAtCompileTime == Eigen::Dynamic; };
template <class T>
concept Packed = std::is_arithmetic_v<T> || SmallVector<T> || std::same_as<T, Quat> || requires { requires T::packed; };

double read_number(const Value& value, const FieldInfo& info);
double read_whole_number(const Value& value, const FieldInfo& info, double lowest, double highest);
void read_floats(const Value& value, const FieldInfo& info, std::span<float> items);
Value write_floats(std::span<const float> items);
std::size_t read_choice(const Value& value, std::span<const char* const> names);
std::size_t count_items(const Blob& blob, std::size_t item_size);
void check_members(const Value& value, std::span<const FieldInfo> table);
[[noreturn]] void throw_within(std::string_view field, const Error& error);

template <class T>
void append_bytes(const Blob& blob, std::vector<T>& items) {
    const std::size_t start = items.size();
    items.resize(start + count_items(blob, sizeof(T)));
    std::ranges::copy(blob.bytes, std::as_writable_bytes(std::span(items).subspan(start)).begin());
}

template <class T>
void read_member(const Value& value, std::string_view name, T& member, const FieldInfo& info) {
    try {
        read_value(value, member, info);
    } catch (const Error& error) {
        throw_within(name, error);
    }
}

template <class T>
void read_table(const Value& value, T& item) {
    std::vector<FieldInfo> table;
    T::fields(item, [&](const auto& /*member*/, const FieldInfo& info) { table.push_back(info); });
    check_members(value, table);
    T::fields(item, [&](auto& member, const FieldInfo& info) {
        if (const Value* given = value.find(info.name)) {
            read_member(*given, info.name, member, info);
        }
    });
    if constexpr (requires { item.validate(); }) {
        item.validate();
    }
}

template <class T>
void read_vector(const Value& value, std::vector<T>& items, const FieldInfo& info) {
    items.clear();
    if constexpr (Packed<T>) {
        if (value.is<Blob>()) {
            append_bytes(value.blob(), items);
            return;
        }
    }
    if constexpr (Packed<T> && !Tabled<T> && requires { T::packed; }) {
        throw Error("expected a binary array");
    } else {
        for (const Value& element : value.list()) {
            read_value(element, items.emplace_back(), info);
        }
    }
}

template <class T>
void read_chunks(const Value& value, ChunkedArray<T>& array) {
    std::vector<T> items;
    for (const Value& chunk : value.list()) {
        append_bytes(chunk.blob(), items);
    }
    array.assign(items);
}

template <DenseMatrix T>
void read_matrix(const Value& value, T& matrix) {
    const Blob& blob = value.at("items").blob();
    const auto count = static_cast<double>(count_items(blob, sizeof(typename T::Scalar)));
    const double rows = read_whole_number(value.at("rows"), {}, 0, 1e9);
    const double columns = read_whole_number(value.at("columns"), {}, 0, T::ColsAtCompileTime == 1 ? 1 : 1e9);
    if (rows * columns != count) {
        throw Error("the matrix is not of the size that it states");
    }
    matrix.resize(static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(columns));
    std::ranges::copy(blob.bytes, std::as_writable_bytes(std::span(matrix.data(), matrix.size())).begin());
}

}  // namespace field_detail

template <class T>
Value to_value(const T& item) {
    using namespace field_detail;
    if constexpr (Tabled<T>) {
        Value record = Value::Record{};
        T::fields(item, [&](const auto& member, const FieldInfo& info) { record[info.name] = to_value(member); });
        return record;
    } else if constexpr (std::is_enum_v<T>) {
        return enum_names(item).at(static_cast<std::size_t>(item));
    } else if constexpr (SmallVector<T>) {
        return write_floats(std::span(item.data(), item.size()));
    } else if constexpr (std::same_as<T, Quat>) {
        return write_floats(std::span(item.coeffs().data(), 4));
    } else if constexpr (DenseMatrix<T>) {
        return Value::Record{{"rows", item.rows()},
                             {"columns", item.cols()},
                             {"items", Blob::copy_of(std::as_bytes(std::span(item.data(), item.size())))}};
    } else if constexpr (is_a<T, std::optional> || is_a<T, std::shared_ptr>) {
        return item ? to_value(*item) : Value();
    } else if constexpr (is_a<T, ChunkedArray>) {
        Value::List chunks;
        for (const auto& chunk : item.chunks()) {
            chunks.emplace_back(Blob{chunk, std::as_bytes(std::span(*chunk))});
        }
        return chunks;
    } else if constexpr (is_a<T, std::map>) {
        Value::Record record;
        for (const auto& [name, member] : item) {
            record.emplace_back(name, to_value(member));
        }
        return record;
    } else if constexpr (is_a<T, std::vector>) {
        if constexpr (Packed<typename T::value_type>) {
            return Blob::copy_of(std::as_bytes(std::span(item)));
        } else {
            Value::List list;
            for (const auto& element : item) {
                list.push_back(to_value(element));
            }
            return list;
        }
    } else {
        return Value(item);
    }
}

template <class T>
void read_value(const Value& value, T& item, const FieldInfo& info) {
    using namespace field_detail;
    if constexpr (Tabled<T>) {
        read_table(value, item);
    } else if constexpr (std::is_enum_v<T>) {
        item = static_cast<T>(read_choice(value, enum_names(T{})));
    } else if constexpr (std::same_as<T, bool>) {
        item = value.flag();
    } else if constexpr (std::is_integral_v<T>) {
        // A Value's numbers are doubles, whole only up to 2^53.
        const double highest = std::min(static_cast<double>(std::numeric_limits<T>::max()), 0x1p53);
        item = static_cast<T>(read_whole_number(value, info, std::is_signed_v<T> ? -highest : 0, highest));
    } else if constexpr (std::is_floating_point_v<T>) {
        item = static_cast<T>(read_number(value, info));
    } else if constexpr (std::same_as<T, std::string>) {
        item = value.text();
    } else if constexpr (std::same_as<T, Blob>) {
        item = value.blob();
    } else if constexpr (SmallVector<T>) {
        read_floats(value, info, std::span(item.data(), item.size()));
    } else if constexpr (std::same_as<T, Quat>) {
        read_floats(value, {}, std::span(item.coeffs().data(), 4));
    } else if constexpr (DenseMatrix<T>) {
        read_matrix(value, item);
    } else if constexpr (is_a<T, std::optional>) {
        item.reset();
        if (!value.is_null()) {
            read_value(value, item.emplace(), info);
        }
    } else if constexpr (is_a<T, std::shared_ptr>) {
        using Target = std::remove_const_t<typename T::element_type>;
        item = value.is_null() ? nullptr : std::make_shared<Target>(from_value<Target>(value));
    } else if constexpr (is_a<T, ChunkedArray>) {
        read_chunks(value, item);
    } else if constexpr (is_a<T, std::map>) {
        item.clear();
        for (const auto& [name, member] : value.record()) {
            read_member(member, name, item[name], info);
        }
    } else if constexpr (is_a<T, std::vector>) {
        read_vector(value, item, info);
    } else {
        static_assert(std::same_as<T, Value>, "this type needs a table of fields");
        item = value;
    }
}

}  // namespace toile
