#include "toile/core/error.h"
#include "toile/core/rewrite.h"

namespace toile {

Value rewritten(const Value& value, const std::function<std::optional<Value>(const Value&)>& swap) {
    if (auto replacement = swap(value)) {
        return *replacement;
    }
    if (value.is<Value::List>()) {
        Value::List list;
        for (const Value& element : value.list()) {
            list.push_back(rewritten(element, swap));
        }
        return list;
    }
    if (value.is<Value::Record>()) {
        Value::Record record;
        for (const auto& [name, member] : value.record()) {
            record.emplace_back(name, rewritten(member, swap));
        }
        return record;
    }
    return value;
}

std::string to_bundle(const Value& value) {
    std::string arrays;
    const Value outline = rewritten(value, [&](const Value& item) -> std::optional<Value> {
        if (!item.is<Blob>()) {
            return std::nullopt;
        }
        const std::size_t start = arrays.size();
        arrays += item.blob().view();
        return Value::Record{{"@start", start}, {"@end", arrays.size()}};
    });
    return to_json(outline) + '\n' + arrays;
}

Value parse_bundle(const Blob& bytes) {
    const std::size_t line_end = bytes.view().find('\n');
    if (line_end == std::string_view::npos) {
        throw Error("the file is cut off");
    }
    const auto arrays = bytes.bytes.subspan(line_end + 1);
    return rewritten(parse_json(bytes.view().substr(0, line_end)), [&](const Value& item) -> std::optional<Value> {
        if (item.find("@start") == nullptr) {
            return std::nullopt;
        }
        const double start = item.at("@start").number();
        const double end = item.at("@end").number();
        if (start < 0 || start > end || end > static_cast<double>(arrays.size())) {
            throw Error("the file is cut off");
        }
        return Blob{bytes.owner,
                    arrays.subspan(static_cast<std::size_t>(start), static_cast<std::size_t>(end - start))};
    });
}

}  // namespace toile
