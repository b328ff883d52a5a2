#include "toile/core/value.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "toile/core/error.h"

namespace toile {
namespace {

template <class T, class Variant>
const T& expect(const Variant& data, std::string_view wanted) {
    if (const T* held = std::get_if<T>(&data)) {
        return *held;
    }
    constexpr std::array kinds{"nothing", "true or false", "a number", "text", "a list", "an object", "a binary array"};
    throw Error(fmt::format("expected {}, not {}", wanted, kinds.at(data.index())));
}

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash_value(const Value& value, std::uint64_t seed) {
    // Each kind moves the seed by its own amount, so that 0, false, "" and [] differ.
    if (value.is<bool>()) {
        return hash_bytes({}, seed + (value.flag() ? 1 : 2));
    }
    if (value.is<double>()) {
        const double number = value.number() + 0.0;  // -0 is 0
        return hash_bytes(std::as_bytes(std::span(&number, 1)), seed + 3);
    }
    if (value.is<std::string>()) {
        return hash_bytes(std::as_bytes(std::span(value.text())), seed + 4);
    }
    if (value.is<Blob>()) {
        return hash_bytes(value.blob().bytes, seed + 5);
    }
    if (value.is<Value::List>()) {
        seed = hash_bytes({}, seed + 6);
        for (const Value& element : value.list()) {
            seed = hash_value(element, seed);
        }
    } else if (value.is<Value::Record>()) {
        seed = hash_bytes({}, seed + 7);
        for (const auto& [name, member] : value.record()) {
            seed = hash_value(member, hash_bytes(std::as_bytes(std::span(name)), seed));
        }
    }
    return hash_bytes({}, seed);
}

}  // namespace

Blob Blob::copy_of(std::span<const std::byte> source) {
    return of(std::string(reinterpret_cast<const char*>(source.data()), source.size()));
}

Blob Blob::of(std::string source) {
    const auto kept = std::make_shared<const std::string>(std::move(source));
    return {kept, std::as_bytes(std::span(*kept))};
}

std::string_view Blob::view() const {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool Blob::operator==(const Blob& other) const {
    return view() == other.view();
}

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

bool Value::flag() const {
    return expect<bool>(data_, "true or false");
}

double Value::number() const {
    return expect<double>(data_, "a number");
}

const std::string& Value::text() const {
    return expect<std::string>(data_, "text");
}

const Value::List& Value::list() const {
    return expect<List>(data_, "a list");
}

const Value::Record& Value::record() const {
    return expect<Record>(data_, "an object");
}

const Blob& Value::blob() const {
    return expect<Blob>(data_, "a binary array");
}

const Value* Value::find(std::string_view name) const {
    if (!is<Record>()) {
        return nullptr;
    }
    const auto member = std::ranges::find(record(), name, &Record::value_type::first);
    return member == record().end() ? nullptr : &member->second;
}

const Value& Value::at(std::string_view name) const {
    const Value* member = find(name);
    if (member == nullptr) {
        throw Error(fmt::format("'{}' is missing", name));
    }
    return *member;
}

Value& Value::operator[](std::string_view name) {
    if (is_null()) {
        data_ = Record{};
    }
    expect<Record>(data_, "an object");
    auto& members = std::get<Record>(data_);
    const auto member = std::ranges::find(members, name, &Record::value_type::first);
    return member != members.end() ? member->second : members.emplace_back(name, Value()).second;
}

bool Value::operator==(const Value& other) const {
    return data_ == other.data_;
}

std::uint64_t hash_of(const Value& value) {
    return hash_value(value, 0);
}

std::uint64_t hash_of(std::span<const std::byte> bytes) {
    return hash_bytes(bytes, 0);
}

}  // namespace toile
