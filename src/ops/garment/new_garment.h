#pragma once

#include <map>
#include <optional>
#include <string>

#include "lookup.h"
#include "motions.h"
#include "toile/scene/garment_part.h"

namespace toile {

/// What can be said of any garment. Whatever is left out stays as it is.
struct GarmentChanges {
    std::map<std::string, Value> options;
    Value fabric;
    std::map<std::string, Value> set;
    std::optional<Vec3> colour;
    std::optional<std::string> size;
    std::optional<float> spacing;
    std::optional<Index> layer;
    std::optional<bool> keep_size;

    static void fields(auto& self, auto&& field) {
        field(self.options, {.name = "options", .help = "Its design's options, by name; null lets one go"});
        field(self.fabric, {.name = "fabric", .help = "A stock fabric's name, a fabric file, or a fabric's fields"});
        field(self.set, {.name = "set", .help = "Fields of the fabric to change, such as `density`"});
        field(self.colour, {.name = "colour", .help = "Of the fabric, in sRGB", .minimum = 0, .maximum = 1});
        field(self.size, {.name = "size", .help = "Which of its pattern's sizes is worn"});
        field(self.spacing, {.name = "spacing",
                             .help = "The usual length of its mesh's edges; 18 mm at first",
                             .quantity = Quantity::length,
                             .minimum = 0.004,
                             .maximum = 0.1});
        field(self.layer, {.name = "layer",
                           .help = "Higher layers are worn over lower ones; at first, as suits the garment",
                           .maximum = 100});
        field(self.keep_size, {.name = "keep_size", .help = "Whether it stays as it is cut when its body changes"});
    }

    void apply_to(Scene& scene, ObjectId garment) const;
};

/// A garment that is to be added.
struct NewGarment {
    std::string garment;
    Value object;
    std::string name;
    BvhOptions reading;
    GarmentChanges changes;

    static void fields(auto& self, auto&& field) {
        field(self.garment,
              {.name = "garment", .help = "A stock design's name, `shoes`, or a file: formulas, a pattern or a mesh"});
        field(self.object, {.name = "object", .help = "Or the name or id of a mesh in the scene"});
        field(self.name, {.name = "name", .help = "What the object is called; else as the design or the file"});
        field(self.reading.units, {.name = "units", .help = "The unit of lengths where the file gives none"});
        field(self.reading.up, up_parameter);
        GarmentChanges::fields(self.changes, field);
    }

    /// It is not yet draped. With neither `garment` nor `object`, its pattern is empty.
    ObjectId add(Work& work, ObjectId body) const;
};

/// Formulas or a pattern become a garment, and a fabric goes to the garment or cloth that was added last.
void import_garment_json(Work& work, const std::string& file, const Value& body);

}  // namespace toile
