#include "sketch/painter.h"

#include "picture.h"

namespace toile::gl {
namespace {

/// A stroke takes 512 ranks, and a float counts exactly up to 2^24.
constexpr std::size_t serial_count = 1 << 15;
/// A software renderer holds some hundreds of bytes for each triangle that waits, and would let millions wait.
constexpr std::size_t most_waiting_triangles = 200'000;
/// Pixels. As in stroke.frag, a finer line shows no grain.
constexpr float even_width = 0.8F;

enum Unit { image, grain, items, facets, posed, rest, occluders, unclothed, rims, veil, blocks, front, front_through };

/// As cuts.glsl has them, the latest first.
std::array<Vec4, most_cuts> cuts_of(const Portion& portion, const Lens& lens) {
    const Affine& world_from_coat = portion.coat->world_from_coat;
    std::array<Vec4, most_cuts> cuts;
    cuts.fill(Vec4::UnitW());
    std::transform(portion.cuts.rbegin(), portion.cuts.rend(), cuts.begin(), [&](const Eigen::Vector4d& plane) {
        if (!portion.flat) {
            return Vec4((world_from_coat.matrix().transpose().cast<double>() * plane).cast<float>());
        }
        const Vec3 line = lens.line_of(plane, world_from_coat);
        return Vec4(line.x(), line.y(), 0, line.z());
    });
    return cuts;
}

/// As many as canvas_vertex.glsl clips by.
void set_clipping(bool enabled) {
    for (GLenum plane = 0; plane < 4; ++plane) {
        set_enabled(GL_CLIP_DISTANCE0 + plane, enabled);
    }
}

Hiding hiding_of(const PaintJob& job, const Portion& portion) {
    Hiding hiding = job.leaves == Leaves::blocks ? Hiding() : job.hiding;
    hiding.blocks = portion.flat && !hiding.blocks_planes ? 0 : hiding.blocks;
    return hiding;
}

std::string defines_of(const PaintJob& job, const Portion& portion) {
    const Hiding hiding = hiding_of(job, portion);
    std::string defines = portion.coat->facets ? "#define FACETS\n" : "";
    defines += portion.cuts.empty() ? "" : portion.cuts.size() <= 4 ? "#define CUTS 4\n" : "#define CUTS 16\n";
    defines += job.leaves == Leaves::blocks ? "#define BLOCKS\n" : "";
    defines += hiding.occluders != 0 ? "#define OCCLUDED\n" : "";
    defines += hiding.blocks != 0 ? "#define BLOCKED\n" : "";
    defines += hiding.front != 0 ? "#define UNDER\n" : "";
    return defines;
}

/// Sets what canvas_vertex.glsl and canvas_fragment.glsl need.
void set_up(const Program& program, const PaintJob& job, const Portion& portion) {
    const Coat& coat = *portion.coat;
    const Hiding hiding = hiding_of(job, portion);
    const Eigen::Matrix4d world_from_coat = coat.world_from_coat.matrix().cast<double>();
    program.set("clip_from_layer", job.lens.clip_from(coat.world_from_coat));
    program.set("depth_from_layer", Vec4((world_from_coat.transpose() * job.lens.depth_from_world).cast<float>()));
    program.set("eye", job.lens.eye_in(coat.world_from_coat));
    program.set("half_size", Vec2(job.lens.whole().center()));
    program.set("pixel_span", job.lens.pixel_span);
    program.set("cuts", std::span<const Vec4>(cuts_of(portion, job.lens)));
    program.set("is_flat", portion.flat ? 1 : 0);
    if (coat.facets) {
        program.set("side", static_cast<float>(portion.side));
        coat.facets->triangles.bind(program.sampler("facets", facets));
        coat.posed->positions.bind(program.sampler("posed_positions", posed));
        coat.rest->positions.bind(program.sampler("rest_positions", rest));
    }
    if (hiding.occluders != 0) {
        // Subdivision fills a hollow of a skin by more than it lifts the rest.
        const bool on_smooth = coat.on_skin && std::ranges::any_of(hiding.skins, [&](const SmoothSkin& skin) {
                                   return skin.is_in(*coat.posed->source);
                               });
        const float bulge = hiding.bulge;
        program.set("lift", coat.on_skin
                                ? Vec2(hiding.least_lift + bulge, hiding.least_lift + (on_smooth ? 2 * bulge : 0))
                                : Vec2::Zero());
        bind_texture(program.sampler("unclothed", unclothed),
                     on_smooth && hiding.unclothed != 0 ? hiding.unclothed : hiding.occluders);
        bind_texture(program.sampler("occluders", occluders), hiding.occluders);
        bind_texture(program.sampler("rims", rims), hiding.rims);
        bind_texture(program.sampler("veil", veil), hiding.veil);
    }
    if (hiding.blocks != 0) {
        bind_texture(program.sampler("blocks", blocks), hiding.blocks);
    }
    if (hiding.front != 0) {
        const bool tints = hiding.front_through != 0;
        bind_texture(program.sampler("front", front), hiding.front);
        bind_texture(program.sampler("front_through", front_through), tints ? hiding.front_through : hiding.front);
        program.set("front_tints", tints ? 1.0F : 0.0F);
    }
}

void set_blending(Leaves leaves) {
    glEnable(GL_BLEND);
    if (leaves == Leaves::blocks) {
        glBlendEquation(GL_MIN);
    } else if (leaves == Leaves::film) {
        glBlendFuncSeparate(GL_ONE, GL_SRC1_COLOR, GL_ONE, GL_SRC1_ALPHA);
    } else {
        glBlendFuncSeparate(leaves == Leaves::colours ? GL_ONE : GL_ZERO, GL_SRC1_COLOR, GL_ZERO, GL_ONE);
    }
}

/// By the way from its middle to the eye, which is in the coat's frame.
float fade_of(const sketch::StrokeView& stroke, const Coat& coat, const Vec4& eye) {
    const sketch::Spot& middle = stroke.points[stroke.points.size() / 2].spot;
    const Vec3 place = sketch::position_on(coat.posed ? coat.posed->source.get() : nullptr, middle);
    return stroke.head.style.fade.opacity(eye.head<3>() - eye.w() * place);
}

/// The coarsest whose error does not show.
const StrokeLevel& level_within(const StrokeRecord& record, float error) {
    return record.levels[record.levels[2].error <= error ? 2 : record.levels[1].error <= error ? 1 : 0];
}

}  // namespace

void Painter::clear(const PaintJob& job) {
    const float nothing = job.leaves == Leaves::blocks ? farthest : job.leaves == Leaves::through ? 1 : 0;
    glBindFramebuffer(GL_FRAMEBUFFER, job.target.framebuffer());
    draw_only_in(job.area, {.size = job.lens.size});
    glClearBufferfv(GL_COLOR, 0, Vec4(Vec4::Constant(nothing)).data());
    glDisable(GL_SCISSOR_TEST);
}

void Painter::paint(const PaintJob& job, std::span<const Portion> portions, UploadCounts& uploads) {
    const PixelSize size = job.lens.size;
    if (job.area.isEmpty() || portions.empty()) {
        return;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, job.target.texture(), 0);
    // The panes of a window take turns, and differ a little in size.
    if (size.width > ranks_size_.width || size.height > ranks_size_.height || 4 * size.width < ranks_size_.width) {
        ranks_size_ = {0, 0};
        Attachment{ranks_}.allocate(GL_DEPTH_COMPONENT32F, size);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, ranks_, 0);
        check_framebuffer(size);
        ranks_size_ = size;
    }
    glViewport(0, 0, size.width, size.height);
    draw_only_in(job.area, {.size = size});
    set_blending(job.leaves);
    glDepthFunc(GL_GREATER);
    next_serial_ = serial_count;
    triangles_ = 0;

    for (const Portion& portion : portions) {
        const Coat& coat = *portion.coat;
        const bool may_block = !portion.flat && !coat.on_skin && coat.opacity == 1 && coat.of != Coat::Of::cut_lines;
        if (job.leaves == Leaves::blocks && !may_block) {
            continue;
        }
        set_clipping(!portion.cuts.empty());
        set_enabled(GL_DEPTH_TEST, coat.of == Coat::Of::strokes && job.leaves != Leaves::blocks);
        if (coat.of == Coat::Of::strokes) {
            paint_strokes(job, portion, uploads);
        } else if (coat.of == Coat::Of::cut_lines) {
            paint_cut_lines(job, portion, uploads);
        } else {
            paint_sheet(job, portion);
        }
    }

    for (const GLenum capability : {GL_BLEND, GL_DEPTH_TEST, GL_SCISSOR_TEST}) {
        glDisable(capability);
    }
    set_clipping(false);
    glDepthFunc(GL_LEQUAL);
    glBlendEquation(GL_FUNC_ADD);
    blend_over();
}

void Painter::paint_sheet(const PaintJob& job, const Portion& portion) {
    const Coat& coat = *portion.coat;
    const char* defines = coat.of == Coat::Of::grid ? "#define GRID\n" : coat.picture ? "#define PICTURE\n" : "";
    const Program& program = sheets_.use(defines + defines_of(job, portion));
    set_up(program, job, portion);
    const Box& extent = coat.extent;
    program.set("colour", Vec4(coat.colour.cwiseProduct(Vec4(1, 1, 1, coat.opacity))));
    program.set("grid", coat.grid);
    program.set("rectangle", Vec4(extent.min().x(), extent.min().y(), extent.max().x(), extent.max().y()));
    program.set("size", Vec2(extent.sizes().head<2>()));
    if (coat.picture) {
        bind_texture(program.sampler("picture", image), coat.picture->name);
    }
    if (!coat.sheet) {
        vertices_.draw_triangles(0, 6);
        return;
    }
    const auto count = static_cast<int>(coat.sheet->source->triangles().size());
    coat.sheet->corners.bind(program.sampler("corners", items));
    program.set("facet_count", count);
    vertices_.draw_triangles(0, (coat.on_skin || job.leaves == Leaves::blocks ? 3 : 21) * count);
}

void Painter::paint_cut_lines(const PaintJob& job, const Portion& portion, UploadCounts& uploads) {
    const Coat& coat = *portion.coat;
    const Program& program = guides_.use(defines_of(job, portion));
    set_up(program, job, portion);
    uploads.line_bytes += ends_.store(coat.ends);
    ends_.bind(program.sampler("ends", items));
    program.set("colour", coat.colour);
    program.set("grid", coat.grid);
    program.set("reach", 0.5F + 0.7F * job.lens.pixel_ratio);
    vertices_.draw_triangles(0, 3 * static_cast<int>(coat.ends.size()));
}

void Painter::paint_strokes(const PaintJob& job, const Portion& portion, UploadCounts& uploads) {
    const Coat& coat = *portion.coat;
    const Mat4 clip_from_coat = job.lens.clip_from(coat.world_from_coat);
    Sight sight = job.lens.sight_of(job.area, clip_from_coat, coat.scale());
    for (const Eigen::Vector4d& plane : portion.cuts) {
        if (portion.flat) {
            sight.sides.push_back(job.lens.side_of(job.lens.line_of(plane, coat.world_from_coat), clip_from_coat));
        }
    }
    if (!coat.is_at_rest()) {
        sight.sides.clear();
    }
    const Vec4 eye = job.lens.eye_in(coat.world_from_coat);
    const bool blocking = job.leaves == Leaves::blocks;

    programs_ = {};
    manner_.reset();
    for (const auto& chunk : coat.chunks) {
        const Box& box = chunk->bounds(portion.flat);
        if (box.isEmpty() || !sight.reaches(box.center(), box.sizes() / 2)) {
            continue;
        }
        const std::span records = chunk->records();
        take_serials(records.size());
        chunk->bind(items);
        for (std::size_t index = &chunk == coat.chunks.data() ? job.first_stroke : 0; index < records.size(); ++index) {
            const StrokeRecord& record = records[index];
            if (record.flat != portion.flat || record.levels[0].index_count == 0 || (blocking && !record.covers) ||
                !sight.reaches(record.centre, record.reach)) {
                continue;
            }
            const float pixel = coat.is_at_rest() ? sight.pixel_in(record.centre, record.reach) : 0;
            const sketch::Style& style = chunk->source().heads[index].style;
            Manner manner{
                .shader = record.shader,
                .opacity = record.fades ? coat.opacity * fade_of(chunk->source()[index], coat, eye) : coat.opacity,
                .long_indices = record.long_indices};
            if (manner.opacity <= 0) {
                continue;
            }
            // Overlaps do not show in what is opaque or finer than a pixel, but those along facets' edges are many.
            const bool shows_overlaps = record.widest > pixel && (!record.covers || manner.opacity < 1);
            manner.marks = !blocking && record.overlaps && (shows_overlaps || coat.facets);
            if (record.shader == StrokeShader::brush) {
                manner.brush = brush_for(coat, style.texture, uploads);
            } else if (record.widest < even_width * pixel) {
                manner.shader = StrokeShader::plain;
            }
            if (manner != manner_) {
                change_manner(job, portion, manner, uploads);
            }
            add(record, level_within(record, job.lens.tolerance * pixel));
            uploads.strokes_drawn += blocking ? 0 : 1;
        }
        flush();
        if (triangles_ > most_waiting_triangles) {
            glFinish();
            triangles_ = 0;
        }
    }
}

void Painter::take_serials(std::size_t count) {
    if (next_serial_ + count > serial_count) {
        constexpr float lowest = 0;
        glClearBufferfv(GL_DEPTH, 0, &lowest);
        next_serial_ = 0;
    }
    first_serial_ = std::exchange(next_serial_, next_serial_ + count);
    manner_.reset();
}

const BrushMask* Painter::brush_for(const Coat& coat, std::uint32_t texture, UploadCounts& uploads) {
    if (texture > 0 && texture <= coat.brushes.size()) {
        return coat.brushes[texture - 1].get();
    }
    if (!chalk_) {
        flush();
        chalk_.emplace(nullptr, uploads);
    }
    return &*chalk_;
}

void Painter::change_manner(const PaintJob& job, const Portion& portion, const Manner& manner, UploadCounts& uploads) {
    flush();
    const auto number = static_cast<std::size_t>(manner.shader);
    if (programs_[number] == nullptr) {
        constexpr std::array defines{"", "#define GRAIN\n#define PENCIL\n", "#define GRAIN\n#define MARKER\n",
                                     "#define GRAIN\n#define WASH\n", "#define GRAIN\n#define BRUSH\n"};
        const Program& program = strokes_.use(defines[number] + defines_of(job, portion));
        set_up(program, job, portion);
        program.set("styles", items);
        program.set("tint", portion.coat->colour);
        if (manner.shader != StrokeShader::plain) {
            bind_texture(program.sampler("grain", grain), (grain_ ? *grain_ : grain_.emplace(uploads)).name);
            program.set("grain_scale", job.lens.pixel_ratio / portion.coat->scale());
        }
        programs_[number] = &program;
    }
    const Program& program = *programs_[number];
    program.use_again();
    if (manner.brush != nullptr) {
        bind_texture(program.sampler("brush", image), manner.brush->name);
        program.set("brush_shape", Vec2(manner.brush->repeats, manner.brush->source ? 0 : 1));
    }
    program.set("first_serial", static_cast<int>(first_serial_));
    program.set("opacity", manner.opacity);
    program.set("marks", manner.marks ? 1 : 0);
    manner_ = manner;
}

void Painter::add(const StrokeRecord& record, const StrokeLevel& level) {
    const std::size_t start = std::size_t{2} * level.first_index;
    const auto* offset = reinterpret_cast<const void*>(start);  // NOLINT(performance-no-int-to-ptr): as OpenGL has it
    triangles_ += level.index_count / 3 * (manner_->marks ? 2 : 1);
    if (manner_->marks) {
        glDrawElementsInstancedBaseVertex(GL_TRIANGLES, level.index_count,
                                          record.long_indices ? GL_UNSIGNED_INT : GL_UNSIGNED_SHORT, offset, 2,
                                          record.first_vertex);
        return;
    }
    counts_.push_back(level.index_count);
    offsets_.push_back(offset);
    first_vertices_.push_back(record.first_vertex);
}

void Painter::flush() {
    if (!counts_.empty()) {
        glMultiDrawElementsBaseVertex(GL_TRIANGLES, counts_.data(),
                                      manner_->long_indices ? GL_UNSIGNED_INT : GL_UNSIGNED_SHORT, offsets_.data(),
                                      static_cast<GLsizei>(counts_.size()), first_vertices_.data());
    }
    counts_.clear();
    offsets_.clear();
    first_vertices_.clear();
}

}  // namespace toile::gl
