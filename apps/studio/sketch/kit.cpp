#include "sketch/kit.h"

#include <QFileInfo>
#include <QSettings>

#include "editor/strings.h"
#include "toile/core/fields.h"
#include "toile/core/files.h"
#include "toile/core/log.h"

namespace toile::studio {
namespace {

using sketch::Brush;
using sketch::Medium;

Brush first_brush(Medium medium) {
    constexpr std::array widths{5.0F, 4.0F, 14.0F, 36.0F, 24.0F};
    Brush brush = sketch::brush_of(medium);
    brush.width = widths.at(static_cast<std::size_t>(medium));
    return brush;
}

QString brush_key(Medium medium) {
    return "sketch/brush_" + to_qt(enum_names(medium).at(static_cast<std::size_t>(medium)));
}

QString job_key(std::size_t part) {
    return QStringLiteral("sketch/pen_part_%1").arg(part);
}

QList<QColor> colours_of(const QString& names, qsizetype most) {
    QList<QColor> colours;
    for (const QString& name : names.split(' ')) {
        if (const QColor colour(name); colour.isValid() && colours.size() < most) {
            colours.append(colour);
        }
    }
    return colours;
}

QString names_of(const QList<QColor>& colours) {
    QStringList names;
    for (const QColor& colour : colours) {
        names.append(colour.name());
    }
    return names.join(' ');
}

/// A setting that cannot be read gives way to the usual one.
void try_setting(const std::function<void()>& read) {
    try {
        read();
    } catch (const Error& error) {
        log_line(LogLevel::warning, error.what());
    }
}

}  // namespace

QColor rounded_colour(const Vec3& srgb) {
    return {qRound(255 * srgb.x()), qRound(255 * srgb.y()), qRound(255 * srgb.z())};
}

Vec3 to_srgb(const QColor& colour) {
    return Vec3(colour.red(), colour.green(), colour.blue()) / 255;
}

Kit::Kit(const Studio& studio, Desk& desk) : viewport_(studio.viewport), desk_(desk) {
    load();
    desk.brush_changed.listen(this, [this] {
        const Brush& brush = desk_.brush();
        brushes_[brush.style.medium] = brush;
        memory_.set(brush_key(brush.style.medium), to_qt(to_json(to_value(brush))));
        memory_.set("sketch/medium", static_cast<int>(brush.style.medium));
    });
}

void Kit::load() {
    const QSettings settings;
    for (const Medium medium : {Medium::ink, Medium::pencil, Medium::marker, Medium::watercolour, Medium::textured}) {
        Brush& brush = brushes_[medium] = first_brush(medium);
        if (const QString kept = settings.value(brush_key(medium)).toString(); !kept.isEmpty()) {
            try_setting([&] { brush = from_value<Brush>(parse_json(kept.toStdString())); });
            brush.style.medium = medium;
            brush.width = std::clamp(brush.width, 1.0F, float{widest});
        }
    }
    desk_.set_brush(std::next(brushes_.begin(), std::clamp(settings.value("sketch/medium").toInt(), 0, 4))->second);

    const char* const usual =
        "#1a1a1f #55565c #9a9b9f #ffffff #5b3a29 #a9713f #e3c39a #f6e7c8 "
        "#c8362f #ea7f2b #f2c230 #7fae45 #2e7d5b #4aa3d0 #27508f #80509c";
    palette_ = colours_of(settings.value("sketch/palette", usual).toString(), most_in_palette);
    recent_ = colours_of(settings.value("sketch/recent").toString(), most_recent);
    try_setting([&] { set_picture(settings.value("sketch/picture").toString()); });

    const std::vector<float> numbers = numbers_of_text(settings.value("sketch/pressure").toString());
    if (numbers.size() == 2 * curve_.points.size()) {
        // A point cannot pass its neighbour, which may have to move first.
        for (std::size_t turn = 0; turn < curve_.points.size() * curve_.points.size(); ++turn) {
            const std::size_t index = turn % curve_.points.size();
            curve_.move(index, {numbers[2 * index], numbers[2 * index + 1]});
        }
    }
    for (std::size_t part = 0; part < jobs_.size(); ++part) {
        const int job = settings.value(job_key(part), static_cast<int>(jobs_.at(part))).toInt();
        jobs_.at(part) = static_cast<PenJob>(std::clamp(job, 0, static_cast<int>(PenJob::brush)));
    }
}

void Kit::choose_medium(Medium medium) {
    Brush brush = brushes_.at(medium);
    brush.style.colour = desk_.brush().style.colour;
    desk_.set_brush(brush);
    if (picture_) {
        viewport_.redraw();
    }
}

void Kit::reset_brush() {
    const Medium medium = desk_.brush().style.medium;
    brushes_[medium] = first_brush(medium);
    choose_medium(medium);
}

void Kit::edit_brush(const std::function<void(Brush&)>& edit) {
    Brush brush = desk_.brush();
    edit(brush);
    desk_.set_brush(brush);
}

void Kit::set_colour(const Vec3& srgb) {
    edit_brush([&](Brush& brush) { brush.style.colour = srgb; });
}

void Kit::set_palette(const QList<QColor>& colours) {
    palette_ = colours;
    memory_.set("sketch/palette", names_of(palette_));
    colours_changed.send();
}

void Kit::note_use() {
    const QColor colour = rounded_colour(desk_.brush().style.colour);
    if (recent_.value(0) != colour) {
        recent_.removeAll(colour);
        recent_.prepend(colour);
        recent_.resize(std::min(recent_.size(), most_recent));
        memory_.set("sketch/recent", names_of(recent_));
        colours_changed.send();
    }
}

void Kit::set_picture(const QString& file) {
    if (file.isEmpty()) {
        picture_.reset();
    } else {
        Blob bytes = Blob::of(read_file(native_path(file), std::size_t{64} << 20U));
        std::ignore = decode_image(bytes.view());
        picture_ = std::make_shared<Texture>(Texture{QFileInfo(file).fileName().toStdString(), std::move(bytes)});
    }
    picture_file_ = file;
    memory_.set("sketch/picture", file);
    viewport_.redraw();
    picture_changed.send();
}

std::pair<std::uint32_t, bool> Kit::texture_number() const {
    if (!picture_ || desk_.brush().style.medium != Medium::textured) {
        return {0, false};
    }
    if (desk_.part() == nullptr) {
        return {1, true};
    }
    const auto& textures = desk_.part()->drawing.textures;
    const auto found = std::ranges::find(textures, picture_->encoded, &Texture::encoded);
    return {static_cast<std::uint32_t>(found - textures.begin()) + 1, found == textures.end()};
}

void Kit::set_curve(const PressureCurve& curve) {
    curve_ = curve;
    std::vector<float> numbers;
    for (const Vec2& point : curve.points) {
        numbers.insert(numbers.end(), point.begin(), point.end());
    }
    memory_.set("sketch/pressure", text_of_numbers(numbers));
}

void Kit::set_job(PenPart part, PenJob job) {
    jobs_.at(static_cast<std::size_t>(part)) = job;
    memory_.set(job_key(static_cast<std::size_t>(part)), static_cast<int>(job));
}

PenUse Kit::pen_use(PenPart part) {
    switch (job_of(part)) {
        case PenJob::pan:
            return Navigation::pan;
        case PenJob::orbit:
            return Navigation::orbit;
        case PenJob::zoom:
            return Navigation::zoom;
        case PenJob::roll:
            return Navigation::roll;
        case PenJob::walk:
            return Navigation::walk;
        default:
            return tools_.at(job_of(part));
    }
}

void Kit::change(Frame& frame) {
    if (!texture_number().second) {
        return;
    }
    if (desk_.canvas() == 0) {
        frame.canvases.push_back({.shown = std::make_shared<sketch::Shown>()});
    }
    const auto placed = std::ranges::find(frame.canvases, desk_.canvas(), &PlacedCanvas::object);
    if (placed != frame.canvases.end()) {
        auto shown = std::make_shared<sketch::Shown>(*placed->shown);
        shown->textures.push_back(picture_);
        placed->shown = std::move(shown);
    }
}

}  // namespace toile::studio
