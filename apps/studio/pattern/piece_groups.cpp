#include <QPushButton>

#include "editor/strings.h"
#include "files/document_file.h"
#include "garment/pages.h"
#include "pattern/inspector_group.h"
#include "toile/cloth/fabrics.h"
#include "toile/core/fields.h"
#include "widgets/colour_dialog.h"

namespace toile::studio {
namespace {

class PieceGroup final : public InspectorGroup {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PieceGroup)

public:
    explicit PieceGroup(PatternEditor& patterns)
        : InspectorGroup(patterns, [&patterns] { return patterns.piece() != nullptr; }) {
        add_name(
            tr("Piece"), [this] { return piece().name; },
            [this](const Value& name) { return on_piece("rename_piece", {{"name", name}}); });
        add_fabric();
        add_looks();
        add_choice(
            tr("Mirroring"), {tr("None"), tr("On the fold"), tr("A pair")},
            [this] { return static_cast<int>(piece().mirroring); },
            [this](const Value& row) { return mirrored(static_cast<Mirroring>(static_cast<int>(row.number()))); });
        add_amount(tr("Grain"), Quantity::angle, [this] { return piece().grain; }, setter("grain"));
        add_amount(tr("Copies"), Quantity::number, [this] { return piece().copies; }, setter("copies"));
        with_tip(add_tick(
                     tr("Interfaced"), [this] { return piece().interfaced; }, setter("interfaced")),
                 tr("Stiffened, as a collar or a cuff is"));
        QPushButton* unfold =
            step_button(tr("Unfold"), tr("Unfold a piece"), [this] { return on_piece("unfold_piece"); });
        unfold->setToolTip(tr("Makes the mirrored half real, so that left and right can differ"));
        on_refresh([this, unfold] { unfold->setEnabled(piece().mirroring != Mirroring::none); });
        column_->addWidget(make_row(
            {step_button(tr("Duplicate"), tr("Duplicate a piece"), [this] { return on_piece("duplicate_piece"); }),
             unfold, step_button(tr("Delete"), tr("Delete a piece"), [this] { return on_piece("delete_piece"); })}));
    }

private:
    [[nodiscard]] const PatternPiece& piece() const { return *patterns_.piece(); }

    [[nodiscard]] Edit setter(const char* field) const {
        return [this, field](const Value& value) {
            return on_piece("set_piece", {{"values", Value::Record{{field, value}}}});
        };
    }

    /// The fold is the selected edge, if there is one.
    [[nodiscard]] Call mirrored(Mirroring mirroring) const {
        const bool on_edge = mirroring == Mirroring::fold && pick().kind == PatternPick::Kind::edge;
        return on_piece("mirror_piece",
                        {{"mirroring", to_value(mirroring)}, {"fold_edge", on_edge ? pick().name : ""}});
    }

    void add_fabric() {
        const auto read = [this] {
            const auto& stock = stock_fabrics();
            const auto found =
                piece().fabric ? std::ranges::find(stock, piece().fabric->name, &Fabric::name) : stock.end();
            return !piece().fabric ? 0 : found == stock.end() ? -1 : static_cast<int>(found - stock.begin()) + 1;
        };
        add_choice(tr("Fabric"), QStringList(tr("The garment's")) + stock_fabric_names(), read,
                   [this](const Value& row) {
                       const auto index = static_cast<std::size_t>(row.number());
                       return setter("fabric")(index == 0 ? Value() : Value(stock_fabrics()[index - 1].name));
                   })
            ->setPlaceholderText(tr("Its own"));
    }

    void add_looks() {
        QToolButton* colour = make_icon_button("paint", tr("Colour of the piece"), [this] { choose_colour(); });
        QToolButton* plain = make_icon_button("close", tr("Take the fabric's colour"), [this] {
            patterns_.apply(setter("colour")({}), tr("Take the fabric's colour"));
        });
        add_labelled(tr("Colour"), make_row({plain, colour}));
        QPushButton* print = make_button({}, [this] { ask_for_texture(); });
        print->setAccessibleName(tr("Texture"));
        QToolButton* bare = make_icon_button("close", tr("Remove the texture"), [this] {
            patterns_.apply(on_piece("set_piece_texture", {{"file", ""}}), tr("Remove the texture"));
        });
        add_labelled(tr("Texture"), make_row({bare, print}));
        show_if(with_tip(add_amount(
                             tr("Repeat width"), Quantity::length, [this] { return piece().texture_width; },
                             setter("texture_width")),
                         tr("How wide the picture is on the fabric")),
                [this] { return piece().texture != nullptr; });
        on_refresh([=, this] {
            colour->setIcon(swatch_of(fabric_of(table().pattern(), piece()).colour));
            plain->setVisible(piece().colour.has_value());
            bare->setVisible(piece().texture != nullptr);
            const QString name = piece().texture ? to_qt(piece().texture->name).replace('&', "&&") : tr("Load…");
            print->setText(fontMetrics().elidedText(name, Qt::ElideMiddle, 130));
        });
    }

    void choose_colour() {
        ask_for_colour(editor_, *this, fabric_of(table().pattern(), piece()).colour, tr("Colour a piece"),
                       [this](const Value& srgb) {
                           return patterns_.call("set_piece", setter("colour")(srgb).parameters.record());
                       });
    }

    void ask_for_texture() {
        const QString file = ask_for_file(*window(), tr("Texture"), tr("Pictures (*.png *.jpg *.jpeg)"));
        if (!file.isEmpty()) {
            patterns_.apply(on_piece("set_piece_texture", {{"file", native_path(file)}}), tr("Set texture"));
        }
    }
};

class PlaceGroup final : public InspectorGroup {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PlaceGroup)

public:
    explicit PlaceGroup(PatternEditor& patterns)
        : InspectorGroup(patterns, [&patterns] { return patterns.piece() != nullptr; }) {
        QStringList names(tr("Not worn"));
        std::ranges::transform(named_places(), std::back_inserter(names),
                               [](const NamedPlace& named) { return translated(named.name); });
        const auto read = [this] {
            const auto named = named_place_of(piece());
            return named ? static_cast<int>(*named) + 1 : piece().place ? -1 : 0;
        };
        QComboBox* places = add_choice(tr("Place"), names, read, [this](const Value& row) {
            const auto index = static_cast<std::size_t>(row.number());
            const float turn = wrapped() ? piece().place->turn : upright_turn(piece());
            return placed_at(index == 0 ? Value() : to_value(place_at(piece(), named_places()[index - 1], turn)));
        });
        places->setAccessibleName(tr("Place on the body"));
        places->setPlaceholderText(tr("By hand"));
        places->setToolTip(tr("Where on the body it starts, before it is sewn"));

        const auto add = [this](const QString& label, const QString& tip, Quantity quantity,
                                float PiecePlace::* member) {
            const auto edit = [this, member](const Value& value) {
                PiecePlace place = *piece().place;
                place.*member = value.is_null() ? 0 : static_cast<float>(value.number());
                if (member == &PiecePlace::turn) {
                    place.anchor = place_at(piece(), named_places()[*named_place_of(piece())], place.turn).anchor;
                }
                return placed_at(to_value(place));
            };
            const auto value = [this, member] { return piece().place.value_or(PiecePlace()).*member; };
            show_if(with_tip(add_amount(label, quantity, value, edit), tip), [this] { return wrapped(); });
        };
        add(tr("Round the body"), tr("0° in front, 90° on the body's left, 180° behind"), Quantity::angle,
            &PiecePlace::around);
        add(tr("Raised by"), tr("How far above its usual height it starts"), Quantity::length, &PiecePlace::above);
        add(tr("Turned by"), tr("Anticlockwise, from how it lies on the table"), Quantity::angle, &PiecePlace::turn);
    }

private:
    [[nodiscard]] const PatternPiece& piece() const { return *patterns_.piece(); }
    [[nodiscard]] bool wrapped() const { return piece().place && !piece().place->by_hand; }
    [[nodiscard]] Call placed_at(const Value& place) const {
        return on_piece("set_piece", {{"values", Value::Record{{"place", place}}}});
    }
};

}  // namespace

InspectorGroup* make_piece_group(PatternEditor& patterns) {
    return new PieceGroup(patterns);
}

InspectorGroup* make_place_group(PatternEditor& patterns) {
    return new PlaceGroup(patterns);
}

}  // namespace toile::studio
