#include "gltf/read/accessors.h"

#include <cmath>
#include <concepts>
#include <cstring>
#include <limits>

namespace toile::gltf {
namespace {

struct Layout {
    int view = 0;
    std::size_t offset = 0;
    std::size_t count = 0;
    std::size_t width = 1;
    int component = 0;
    bool normalised = false;
};

template <class Number>
std::vector<Number> read_packed(Source& source, const Layout& layout) {
    const Blob view = source.view(layout.view);
    std::vector<Number> numbers;
    with_component(layout.component, [&]<class Component>(Component component) {
        const std::size_t size = layout.width * sizeof component;
        const std::size_t stride = std::max(source.model.bufferViews[layout.view].byteStride, size);
        const Blob bytes = slice(view, layout.offset, layout.count == 0 ? 0 : (layout.count - 1) * stride + size);
        numbers.reserve(layout.count * layout.width);
        for (std::size_t i = 0; i < layout.count; ++i) {
            for (std::size_t c = 0; c < layout.width; ++c) {
                std::memcpy(&component, &bytes.bytes[i * stride + c * sizeof component], sizeof component);
                numbers.push_back(static_cast<Number>(component));  // NOLINT(bugprone-signed-char-misuse)
            }
        }
        if constexpr (std::integral<Component> && std::floating_point<Number>) {
            const auto greatest = static_cast<float>(std::numeric_limits<Component>::max());
            for (Number& number : std::span(numbers).first(layout.normalised ? numbers.size() : 0)) {
                number = static_cast<Number>(std::max(number / greatest, -1.0F));
            }
        }
    });
    return numbers;
}

template <class Number>
void apply_sparse(Source& source, const tinygltf::Accessor& accessor, Layout layout, std::vector<Number>& numbers) {
    const auto& sparse = accessor.sparse;
    if (sparse.count < 0 || static_cast<std::size_t>(sparse.count) > accessor.count ||
        sparse.indices.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT) {
        throw Error("its sparse indices do not suit it");
    }
    layout.view = sparse.values.bufferView;
    layout.offset = sparse.values.byteOffset;
    layout.count = sparse.count;
    const std::vector<Number> values = read_packed<Number>(source, layout);
    const auto places =
        read_packed<std::uint32_t>(source, {.view = sparse.indices.bufferView,
                                            .offset = static_cast<std::size_t>(sparse.indices.byteOffset),
                                            .count = layout.count,
                                            .component = sparse.indices.componentType});
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] >= accessor.count) {
            throw Error(fmt::format("sparse index {} is {}, and there are {} items", i, places[i], accessor.count));
        }
        std::copy_n(&values[i * layout.width], layout.width, &numbers[places[i] * layout.width]);
    }
}

template <class Number>
std::vector<Number> read_accessor(Source& source, int index, int width) {
    const tinygltf::Accessor& accessor = item(source.model.accessors, index, "accessor");
    return within(place("accessor", index), [&] {
        if (const int given = tinygltf::GetNumComponentsInType(accessor.type); given != width) {
            throw Error(fmt::format("its items have {} numbers, not {}", given, width));
        }
        if (std::integral<Number> && accessor.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT) {
            throw Error("it holds floats, not indices");
        }
        source.spend(static_cast<double>(accessor.count) * width * sizeof(Number));
        const Layout layout{accessor.bufferView,    accessor.byteOffset,
                            accessor.count,         static_cast<std::size_t>(width),
                            accessor.componentType, accessor.normalized};
        std::vector<Number> numbers =
            layout.view < 0 ? std::vector<Number>(layout.count * layout.width) : read_packed<Number>(source, layout);
        if (accessor.sparse.isSparse) {
            apply_sparse(source, accessor, layout, numbers);
        }
        const auto bad = std::ranges::find_if(numbers, [](Number number) { return !std::isfinite(number); });
        if (bad != numbers.end()) {
            throw Error(
                fmt::format("item {} is {}", (bad - numbers.begin()) / width, std::isnan(*bad) ? "NaN" : "infinite"));
        }
        return numbers;
    });
}

}  // namespace

std::vector<float> read_floats(Source& source, int accessor, int width) {
    return read_accessor<float>(source, accessor, width);
}

std::vector<std::uint32_t> read_indices(Source& source, int accessor, int width) {
    return read_accessor<std::uint32_t>(source, accessor, width);
}

}  // namespace toile::gltf
