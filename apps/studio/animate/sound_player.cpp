#include <QAudioDevice>
#include <QAudioSink>
#include <QElapsedTimer>
#include <QMediaDevices>

#include "animate/parts.h"
#include "toile/tools/sound_feed.h"

namespace toile::studio {
namespace {

/// Plays the scene's sounds while the timeline runs, and a moment of them as the animator steps or scrubs.
/// It looks for a device only once there is something to hear.
class SoundPlayer final : public QObject {
public:
    SoundPlayer(Editor& editor, QObject* parent) : QObject(parent), editor_(editor) {
        clock_.start();
        editor.time_changed.listen(this, [this] { editor_.attempt([this] { follow(); }); });
        editor.scene_changed.listen(this, [this] { decode(); });
        editor.preferences.sound.changed.listen(this, [this] { silence(); });
        editor.mode_changed.listen(this, [this] {
            silence();
            lacks_device_ = false;
            // Pausing brings the time to a whole frame, which is no scrubbing.
            quiet_until_ = clock_.elapsed() + 100;
        });
    }

private:
    /// A long MP3 takes seconds, during which the scene plays silently.
    void decode() {
        const std::vector<const Object*> sounds = editor_.scene().all<SoundPart>();
        for (const Object* sound : sounds) {
            const auto& recording = sound->as<SoundPart>()->recording;
            if (!decoding_.contains(recording)) {
                decoding_[recording] =
                    std::async(std::launch::async, [recording] { std::ignore = samples_of(recording); });
            }
        }
        std::erase_if(decoding_, [&](const auto& entry) {
            return is_over(entry.second) && std::ranges::none_of(sounds, [&](const Object* sound) {
                       return sound->as<SoundPart>()->recording == entry.first;
                   });
        });
        if (sounds.empty()) {
            silence();
        }
    }

    static bool is_over(const std::shared_future<void>& work) {
        return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

    bool open_device() {
        if (sink_ == nullptr && !lacks_device_) {
            const QAudioDevice device = QMediaDevices::defaultAudioOutput();
            lacks_device_ = device.isNull();
            if (!lacks_device_) {
                format_.setSampleRate(std::clamp(48'000, device.minimumSampleRate(),
                                                 std::max(device.minimumSampleRate(), device.maximumSampleRate())));
                format_.setChannelCount(2);
                format_.setSampleFormat(QAudioFormat::Int16);
                sink_ = std::make_unique<QAudioSink>(device, format_);
                feed_ = SoundFeed(format_.sampleRate());
            }
        }
        return sink_ != nullptr;
    }

    void follow() {
        const double clock = static_cast<double>(clock_.nsecsElapsed()) / 1e9;
        const bool is_new = std::exchange(generation_, editor_.generation()) != editor_.generation();
        const bool scrubs = editor_.animating() && !is_new && clock_.elapsed() > quiet_until_;
        const auto is_decoded = [](const auto& entry) { return is_over(entry.second); };
        if (!editor_.time() || !editor_.preferences.sound.on() || !(editor_.playing() || scrubs) || decoding_.empty() ||
            !std::ranges::all_of(decoding_, is_decoded) || !open_device()) {
            return;
        }
        const auto room =
            static_cast<std::size_t>(stream_ == nullptr ? 0 : sink_->bytesFree() / format_.bytesPerFrame());
        const SoundFeed::Helping helping = editor_.playing() ? feed_.play(editor_.scene(), *editor_.time(), clock, room)
                                                             : feed_.scrub(editor_.scene(), *editor_.time());
        if (helping.restart) {
            sink_->reset();
            sink_->stop();
            sink_->setBufferSize(format_.bytesForDuration(static_cast<qint64>(SoundFeed::lead * 1e6)));
            stream_ = sink_->start();
        }
        if (stream_ == nullptr || sink_->error() == QAudio::OpenError || sink_->error() == QAudio::FatalError) {
            silence();
            lacks_device_ = true;
            return;
        }
        const auto bytes = std::as_bytes(std::span(helping.samples.items));
        stream_->write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    }

    /// The next sound goes to whichever device is the default by then.
    void silence() {
        if (sink_ != nullptr) {
            sink_->reset();
        }
        stream_ = nullptr;
        sink_.reset();
    }

    Editor& editor_;
    std::map<std::shared_ptr<const Recording>, std::shared_future<void>> decoding_;
    QAudioFormat format_;
    std::unique_ptr<QAudioSink> sink_;
    QIODevice* stream_ = nullptr;  ///< the sink's
    bool lacks_device_ = false;
    SoundFeed feed_{48'000};
    QElapsedTimer clock_;
    qint64 quiet_until_ = 0;
    int generation_ = 0;
};

}  // namespace

void add_sound_player(const Studio& studio, AnimateParts& /*parts*/) {
    new SoundPlayer(studio.editor, &studio.viewport);
    studio.actions.add_toggle(Menu::play, {.id = "hear_sound", .text = QObject::tr("Sound"), .icon = "sound"},
                              studio.editor.preferences.sound);
}

}  // namespace toile::studio
