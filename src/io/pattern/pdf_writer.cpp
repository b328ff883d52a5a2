#include <cairo-pdf.h>
#include <fmt/format.h>
#include <pango/pangocairo.h>

#include <memory>

#include "toile/core/error.h"
#include "toile/io/pattern_file.h"

namespace toile {
namespace {

constexpr double points_per_metre = 72 / 0.0254;
constexpr float largest_page = 5.08F;  // 200 inches
/// Text is laid out at this size and then scaled, so that no rounding to pixels shows.
constexpr double layout_size = 100;

template <class T, auto release>
using Owned = std::unique_ptr<T, decltype([](T* pointer) { release(pointer); })>;

class PdfPainter {
public:
    std::string lacking_font;  ///< the first text that has a character no font has

    explicit PdfPainter(cairo_surface_t* surface)
        : cairo_(cairo_create(surface)),
          fonts_(pango_cairo_font_map_new()),
          context_(pango_font_map_create_context(fonts_.get())),
          layout_(pango_layout_new(context_.get())) {
        const Owned<cairo_font_options_t, cairo_font_options_destroy> options(cairo_font_options_create());
        cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
        cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
        pango_cairo_context_set_font_options(context_.get(), options.get());
        const Owned<PangoFontDescription, pango_font_description_free> font(
            pango_font_description_from_string("Inter, sans-serif"));
        pango_font_description_set_absolute_size(font.get(), layout_size * PANGO_SCALE);
        pango_layout_set_font_description(layout_.get(), font.get());
        // Inter's variants of signs map to no character, and could then not be searched for.
        const Owned<PangoAttrList, pango_attr_list_unref> plain(pango_attr_list_new());
        pango_attr_list_insert(plain.get(), pango_attr_font_features_new("calt=0"));
        pango_layout_set_attributes(layout_.get(), plain.get());
        cairo_set_line_join(cairo_.get(), CAIRO_LINE_JOIN_ROUND);
    }

    void paint(const PrintPage& page) {
        cairo_t* cairo = cairo_.get();
        top_ = page.size.y();
        for (const PageGroup& group : page.groups) {
            cairo_save(cairo);
            if (page.window) {
                const Eigen::Vector2d corner = on_page(page.window->corner(Eigen::AlignedBox2f::TopLeft));
                const Eigen::Vector2d sides = page.window->sizes().cast<double>() * points_per_metre;
                cairo_rectangle(cairo, corner.x(), corner.y(), sides.x(), sides.y());
                cairo_clip(cairo);
            }
            for (const PageLine& line : group.lines) {
                paint(line);
            }
            for (const PageText& text : group.texts) {
                paint(text);
            }
            cairo_restore(cairo);
        }
        cairo_show_page(cairo);
    }

private:
    [[nodiscard]] Eigen::Vector2d on_page(const Vec2& point) const {
        return Eigen::Vector2d(point.x(), top_ - point.y()) * points_per_metre;
    }

    void paint(const PageLine& line) {
        cairo_t* cairo = cairo_.get();
        const InkStyle style = style_of(line.ink);
        std::vector<double> dashes(style.dashes.size());
        std::ranges::transform(style.dashes, dashes.begin(), [](float length) { return length * points_per_metre; });
        cairo_set_dash(cairo, dashes.data(), static_cast<int>(dashes.size()), 0);
        cairo_set_line_width(cairo, style.width * points_per_metre);
        cairo_set_source_rgb(cairo, style.grey, style.grey, style.grey);
        cairo_new_path(cairo);
        for (const Vec2& point : line.points) {
            cairo_line_to(cairo, on_page(point).x(), on_page(point).y());
        }
        if (line.closed) {
            cairo_close_path(cairo);
        }
        cairo_stroke(cairo);
    }

    void paint(const PageText& text) {
        cairo_t* cairo = cairo_.get();
        pango_layout_set_text(layout_.get(), text.text.c_str(), -1);
        if (lacking_font.empty() && pango_layout_get_unknown_glyphs_count(layout_.get()) > 0) {
            lacking_font = text.text;
        }
        int width = 0;
        pango_layout_get_size(layout_.get(), &width, nullptr);
        const double scale = std::max(text.height, 1e-5F) * points_per_metre / layout_size;
        cairo_save(cairo);
        cairo_set_source_rgb(cairo, text.grey, text.grey, text.grey);
        cairo_translate(cairo, on_page(text.at).x(), on_page(text.at).y());
        cairo_rotate(cairo, -text.angle);
        cairo_scale(cairo, scale, scale);
        cairo_move_to(cairo, text.centred ? -0.5 * width / PANGO_SCALE : 0, 0);
        pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(layout_.get(), 0));
        cairo_restore(cairo);
    }

    Owned<cairo_t, cairo_destroy> cairo_;
    Owned<PangoFontMap, g_object_unref> fonts_;
    Owned<PangoContext, g_object_unref> context_;
    Owned<PangoLayout, g_object_unref> layout_;
    double top_ = 0;
};

cairo_status_t append(void* bytes, const unsigned char* data, unsigned int length) {
    static_cast<std::string*>(bytes)->append(data, data + length);
    return CAIRO_STATUS_SUCCESS;
}

}  // namespace

std::string encode_pdf(std::string_view title, std::span<const PrintPage> pages, std::vector<std::string>& warnings,
                       const Progress& progress) {
    std::string bytes;
    const Owned<cairo_surface_t, cairo_surface_destroy> surface(
        cairo_pdf_surface_create_for_stream(append, &bytes, 1, 1));
    cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_TITLE, printable(title).c_str());
    cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_CREATOR, "Toile");
    PdfPainter painter(surface.get());
    for (std::size_t i = 0; i < pages.size(); ++i) {
        progress.report(static_cast<double>(i) / static_cast<double>(pages.size()));
        cairo_pdf_surface_set_size(surface.get(), pages[i].size.x() * points_per_metre,
                                   pages[i].size.y() * points_per_metre);
        painter.paint(pages[i]);
    }
    cairo_surface_finish(surface.get());
    if (const cairo_status_t status = cairo_surface_status(surface.get()); status != CAIRO_STATUS_SUCCESS) {
        throw Error(fmt::format("cannot make the PDF: {}", cairo_status_to_string(status)));
    }
    if (!painter.lacking_font.empty()) {
        warnings.push_back(fmt::format("no installed font has all the characters of '{}', so some are printed as boxes",
                                       painter.lacking_font));
    }
    if (std::ranges::any_of(pages, [](const PrintPage& page) { return page.size.maxCoeff() > largest_page; })) {
        warnings.emplace_back("a page is over 5.08 m long, which Acrobat cannot show: choose smaller paper (--paper)");
    }
    return bytes;
}

}  // namespace toile
