#include "sketch/aids.h"

#include <QBuffer>
#include <QColorSpace>
#include <QCryptographicHash>
#include <QDir>
#include <QImageReader>

#include "editor/strings.h"
#include "files/document_file.h"
#include "sketch/kit.h"
#include "toile/core/error.h"
#include "toile/tools/navigation.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

constexpr const char* picture_patterns = "*.png *.jpg *.jpeg *.bmp *.gif";
constexpr int longest_side = 2048;
/// No object of a scene has it.
constexpr ObjectId reference_id = std::numeric_limits<ObjectId>::max();

struct LoadedPicture {
    QImage image;
    std::shared_ptr<const Texture> texture;
};

LoadedPicture load_picture(const QString& file) {
    QImageReader reader(file);
    reader.setDecideFormatFromContent(true);
    reader.setAutoTransform(true);
    if (const QSize size = reader.size(); std::max(size.width(), size.height()) > longest_side) {
        reader.setScaledSize(size.scaled(longest_side, longest_side, Qt::KeepAspectRatio).expandedTo({1, 1}));
    }
    QImage image = reader.read();
    if (image.isNull()) {
        throw Error(Aids::tr("it cannot be read as a picture (%1)").arg(reader.errorString()).toStdString(),
                    native_path(file));
    }
    image.convertTo(QImage::Format_ARGB32);
    if (image.colorSpace().isValid()) {
        image.convertToColorSpace(QColorSpace::SRgb);
    }
    QBuffer bytes;
    image.save(&bytes, "PNG", 85);  // a high quality is a light compression
    return {image, std::make_shared<Texture>(Texture{
                       .encoded = Blob::of(bytes.data().toStdString()), .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp})};
}

QString key_of(const QString& document) {
    return "sketch_aids/" + QCryptographicHash::hash(document.toUtf8(), QCryptographicHash::Sha1).toHex();
}

/// A sheet's place and some pairs of numbers, as a setting.
QString text_of(const Affine& world_from_sheet, std::span<const Vec2> pairs) {
    std::vector<float> numbers(12);
    Eigen::Matrix<float, 3, 4>::Map(numbers.data()) = world_from_sheet.affine();
    for (const Vec2& pair : pairs) {
        numbers.insert(numbers.end(), pair.begin(), pair.end());
    }
    return text_of_numbers(numbers);
}

std::pair<Affine, std::vector<Vec2>> sheet_of(const QString& text) {
    const std::vector<float> numbers = numbers_of_text(text);
    Affine world_from_sheet = Affine::Identity();
    std::vector<Vec2> pairs;
    if (numbers.size() >= 12) {
        world_from_sheet.affine() = Eigen::Matrix<float, 3, 4>::Map(numbers.data());
    }
    for (std::size_t i = 12; i + 1 < numbers.size(); i += 2) {
        pairs.emplace_back(numbers[i], numbers[i + 1]);
    }
    return {world_from_sheet, pairs};
}

/// The whole line through a pixel, as far as the picture goes.
QLineF line_through(const View& view, const Vec2& pixel, const Vec2& way) {
    const Vec2 half = Vec2(view.size.width, view.size.height) / 2;
    const Vec2 nearest = pixel + way * way.dot(half - pixel);
    return {to_point(nearest - half.norm() * way), to_point(nearest + half.norm() * way)};
}

}  // namespace

bool is_picture(const QString& file) {
    return QDir::match(picture_patterns, QFileInfo(file).fileName());
}

QColor guide_colour(std::size_t point) {
    return std::array{QColor(0x2f, 0x86, 0xd6), QColor(0xd9, 0x53, 0x4f), QColor(0x3a, 0x9e, 0x5c)}.at(point);
}

Aids::Aids(const Studio& studio, Desk& desk) : studio_(studio), desk_(desk) {
    studio.editor.document_replaced.listen(this, [this] { recall(); });
    changed.listen(this, [this] { remember(); });
    // A file that is opened has its path before it has replaced the last.
    studio.document.path_changed.listen(this, [this] { QTimer::singleShot(0, this, [this] { remember(); }); });
}

void Aids::remember() {
    if (studio_.document.path().isEmpty()) {
        return;
    }
    std::vector<Vec2> figures;
    if (sheet_) {
        figures = {sheet_->size, Vec2(opacity_, 0)};
    }
    const QStringList kept{text_of(guides_.world_from_sheet, guides_.points),
                           text_of(sheet_.value_or(ReferenceSheet()).world_from_sheet, figures), file_};
    memory_.set(key_of(studio_.document.path()), guides_.points.empty() && !sheet_ ? QVariant() : kept);
}

void Aids::recall() {
    const QStringList kept = memory_.get(key_of(studio_.document.path())).toStringList();
    remove_reference();
    auto [plane, points] = sheet_of(kept.value(0));
    points.resize(std::min<std::size_t>(points.size(), 3));
    set_guides({plane, points});
    const auto [place, figures] = sheet_of(kept.value(1));
    if (figures.size() != 2 || figures[0].minCoeff() <= 0) {
        return;
    }
    if (!QFileInfo::exists(kept.value(2))) {
        studio_.editor.tell(Message::Level::advice, tr("The reference picture “%1” is gone.").arg(kept.value(2)));
        return;
    }
    file_ = kept.value(2);
    opacity_ = std::clamp(figures[1].x(), 0.0F, 1.0F);
    place_reference({place, figures[0]});
    read_reference(file_, sheet_);
}

Vec3 Aids::working_point(const View& view) const {
    const Camera& camera = view.camera;
    if (const auto support = desk_.support(camera)) {
        const auto spot = sketch::spot_under(*support, view, Vec2(view.size.width, view.size.height) / 2);
        return spot ? Vec3(support->world_from_canvas * sketch::position_on(support->facets.get(), *spot))
                    : camera.target;
    }
    // In front of whoever stands there, who would hide half of what is drawn.
    float depth = camera.distance();
    for (const Drawable& drawable : studio_.editor.frame().drawables) {
        for (const Vec3& position : drawable.world_positions()) {
            const float ahead = camera.forward().dot(position - camera.eye);
            depth = ahead > 0.3F * camera.distance() ? std::min(depth, 0.99F * ahead) : depth;
        }
    }
    return camera.eye + depth * camera.forward();
}

void Aids::set_guides(const Guides& guides) {
    guides_ = guides;
    studio_.viewport.repaint_marks();
    changed.send();
}

void Aids::start_guides(int count) {
    const View view = studio_.viewport.view();
    set_guides(Guides::usual(count, view, working_point(view)));
}

void Aids::ask_for_reference() {
    const QString file =
        ask_for_file(studio_.viewport, tr("Reference picture"), tr("Pictures (%1)").arg(picture_patterns));
    if (!file.isEmpty()) {
        load_reference(file);
    }
}

void Aids::load_reference(const QString& file) {
    read_reference(QFileInfo(file).absoluteFilePath(), std::nullopt);
}

void Aids::read_reference(const QString& file, const std::optional<ReferenceSheet>& sheet) {
    const auto loaded = std::make_shared<LoadedPicture>();
    studio_.editor.tasks().start(
        tr("Reading %1").arg(QFileInfo(file).fileName()), [=](const Progress&) { *loaded = load_picture(file); },
        [=, this, generation = studio_.editor.generation()] {
            if (generation != studio_.editor.generation()) {
                return;
            }
            file_ = file;
            picture_ = loaded->image;
            texture_ = loaded->texture;
            if (sheet) {
                place_reference(*sheet);
                return;
            }
            opacity_ = std::max(opacity_, 0.2F);
            fit_reference();
            studio_.editor.tell(Message::Level::note, tr("The Guides tool moves and scales the reference picture"));
        });
}

void Aids::fit_reference() {
    if (texture_) {
        const View view = studio_.viewport.view();
        const float aspect = PixelSize{picture_.width(), picture_.height()}.aspect();
        place_reference(ReferenceSheet::fitted(aspect, view, working_point(view)));
    }
}

void Aids::place_reference(const ReferenceSheet& sheet) {
    sheet_ = sheet;
    show_reference();
}

void Aids::remove_reference() {
    sheet_.reset();
    file_.clear();
    texture_.reset();
    picture_ = {};
    show_reference();
}

void Aids::set_reference_opacity(float opacity) {
    opacity_ = opacity;
    show_reference();
}

void Aids::show_reference() {
    shown_.reset();
    if (sheet_ && texture_) {
        shown_ = std::make_shared<sketch::Shown>(
            sketch::Shown{.look = {.paper = Vec4(1, 1, 1, opacity_), .texture = texture_, .size = sheet_->size}});
    }
    studio_.viewport.redraw();
    changed.send();
}

std::optional<Vec3> Aids::colour_under(const Pointer& pointer) const {
    std::optional<Vec3> seen = studio_.viewport.colour_at(pointer);
    const auto place = shown_ && opacity_ > 0 ? sheet_->place_under(pointer.view, pointer.pixel) : std::nullopt;
    if (seen && place && place->minCoeff() >= 0 && place->maxCoeff() < 1) {
        const QColor own = picture_.pixelColor(static_cast<int>(place->x() * static_cast<float>(picture_.width())),
                                               static_cast<int>(place->y() * static_cast<float>(picture_.height())));
        const Vec3 paper = ViewSettings().paper;
        const Vec3 faded = paper + opacity_ * own.alphaF() * (to_srgb(own) - paper);
        if (own.alpha() > 127 && (faded - *seen).cwiseAbs().maxCoeff() < 0.06F) {
            return to_srgb(own);
        }
    }
    return seen;
}

void Aids::change(Frame& frame) {
    if (shown_) {
        const Viewport& viewport = studio_.viewport;
        frame.canvases.push_back(
            {reference_id, shown_,
             viewport.split() ? sheet_->world_from_sheet : sheet_->as_backdrop(viewport.view().camera)});
    }
}

void Aids::adjust(ViewSettings& settings) {
    settings.background = Background::paper;
    settings.grid = false;
}

void Aids::paint(QPainter& painter, const View& view) {
    constexpr int rays = 18;
    for (std::size_t i = 0; i < guides_.points.size(); ++i) {
        const auto pixel = guides_.pixel_of(view, guides_.points[i]);
        const auto beside = guides_.pixel_of(view, guides_.points[i] + 0.01F * guides_.horizon());
        if (!pixel || !beside || *pixel == *beside) {
            continue;
        }
        const Vec2 level = (*beside - *pixel).normalized();
        QColor colour = guide_colour(i);
        colour.setAlpha(45);
        painter.setPen(colour);
        for (int ray = 0; ray < rays; ++ray) {
            painter.drawLine(
                line_through(view, *pixel, Eigen::Rotation2Df(pi * static_cast<float>(ray) / rays) * level));
        }
        if (i == 0) {
            painter.setPen(QColor(90, 90, 100, 130));
            painter.drawLine(line_through(view, *pixel, level));
        }
        paint_dot(painter, to_point(*pixel), 4, guide_colour(i));
    }
}

}  // namespace toile::studio
