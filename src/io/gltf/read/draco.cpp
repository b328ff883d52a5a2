#include <draco/compression/decode.h>

#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "gltf/read/source.h"

namespace toile::gltf {
namespace {

/// Gives an accessor `count` items, each of which `write` fills in.
void refill(Source& source, int index, std::size_t count, const auto& write) {
    tinygltf::Accessor& accessor = item(source.model.accessors, index, "accessor");
    const auto width = static_cast<std::size_t>(tinygltf::GetNumComponentsInType(accessor.type));
    with_component(accessor.componentType, [&]<class Component>(Component) {
        source.spend(static_cast<double>(count * width * sizeof(Component)));
        std::vector<Component> items(count * width);
        for (std::uint32_t i = 0; i < count; ++i) {
            write(i, std::span(items).subspan(i * width, width));
        }
        accessor.bufferView =
            source.add_view({reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes()});
    });
    accessor.byteOffset = 0;
    accessor.count = count;
}

int number_of(const tinygltf::Value& record, const std::string& name) {
    return record.Has(name) && record.Get(name).IsNumber() ? record.Get(name).GetNumberAsInt() : -1;
}

}  // namespace

void unpack_draco(Source& source, const tinygltf::Primitive& primitive) {
    const auto found = primitive.extensions.find("KHR_draco_mesh_compression");
    if (found == primitive.extensions.end() || !found->second.Has("attributes")) {
        return;
    }
    const Blob packed = source.view(number_of(found->second, "bufferView"));
    draco::DecoderBuffer buffer;
    buffer.Init(packed.view().data(), packed.view().size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        throw Error("its Draco data is damaged: " + decoded.status().error_msg_string());
    }
    const std::unique_ptr<draco::Mesh> mesh = std::move(decoded).value();

    item(source.model.accessors, primitive.indices, "accessor").componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    refill(source, primitive.indices, std::size_t{3} * mesh->num_faces(),
           [&]<class Component>(std::uint32_t corner, std::span<Component> index) {
               index[0] = static_cast<Component>(mesh->face(draco::FaceIndex(corner / 3))[corner % 3].value());
           });
    for (const auto& [name, accessor] : primitive.attributes) {
        const int id = number_of(found->second.Get("attributes"), name);
        if (const draco::PointAttribute* attribute = id < 0 ? nullptr : mesh->GetAttributeByUniqueId(id)) {
            refill(source, accessor, mesh->num_points(), [&](std::uint32_t point, auto value) {
                if (!attribute->ConvertValue(attribute->mapped_index(draco::PointIndex(point)),
                                             static_cast<std::int8_t>(value.size()), value.data())) {
                    throw Error("its Draco data does not suit its accessors");
                }
            });
        }
    }
}

}  // namespace toile::gltf
