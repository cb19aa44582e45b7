/* Linked into the static binary by scripts/release.
 *
 * A static glibc still loads the modules that /etc/nsswitch.conf names, and crashes in systemd's.
 * These wrappers hold the two look-ups that the program makes to what glibc has built in. */

#include <netdb.h>
#include <nss.h>
#include <pthread.h>
#include <pwd.h>

extern __typeof__(getaddrinfo) __real_getaddrinfo;
extern __typeof__(getpwuid_r) __real_getpwuid_r;

static pthread_once_t once = PTHREAD_ONCE_INIT;

static void configure(void) {
    __nss_configure_lookup("hosts", "files dns");
    __nss_configure_lookup("passwd", "files");
}

int __wrap_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                       struct addrinfo **found) {
    pthread_once(&once, configure);
    return __real_getaddrinfo(host, service, hints, found);
}

int __wrap_getpwuid_r(uid_t user, struct passwd *entry, char *buffer, size_t size,
                      struct passwd **found) {
    pthread_once(&once, configure);
    return __real_getpwuid_r(user, entry, buffer, size, found);
}
