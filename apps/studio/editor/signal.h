#pragma once

#include <QObject>
#include <QPointer>
#include <functional>
#include <vector>

namespace toile::studio {

/// A list of listeners. Unlike Qt's own signals it needs no generated code, and no QObject to send it.
template <class... Arguments>
class Signal {
public:
    /// `listener` is called for as long as `owner` lives, after those that were added before it.
    void listen(QObject* owner, std::function<void(const Arguments&...)> listener) {
        listeners_.emplace_back(owner, std::move(listener));
    }

    void send(const Arguments&... arguments) {
        std::erase_if(listeners_, [](const auto& entry) { return entry.first.isNull(); });
        // A copy, since a listener may add others.
        for (const auto& [owner, listener] : std::vector(listeners_)) {
            if (owner) {
                listener(arguments...);
            }
        }
    }

private:
    std::vector<std::pair<QPointer<QObject>, std::function<void(const Arguments&...)>>> listeners_;
};

}  // namespace toile::studio
