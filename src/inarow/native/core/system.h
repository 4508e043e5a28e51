// What depends on the operating system: the clock, pages of memory and the stack.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#ifdef _WIN32
extern "C" {  // <windows.h> would define `near`, `min` and hundreds more as macros.
__declspec(dllimport) void* VirtualAlloc(void* start, size_t size, unsigned long kind, unsigned long access);
__declspec(dllimport) int VirtualFree(void* start, size_t size, unsigned long kind);
__declspec(dllimport) void GetCurrentThreadStackLimits(uintptr_t* low, uintptr_t* high);
}
#else
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace inarow {

inline double clock_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Zeroed memory that costs nothing until it is touched, on huge pages where the system has them.
#ifdef _WIN32
constexpr unsigned long COMMIT_AND_RESERVE = 0x3000, READ_AND_WRITE = 4, RELEASE = 0x8000;
inline void* map_pages(size_t size) { return VirtualAlloc(nullptr, size, COMMIT_AND_RESERVE, READ_AND_WRITE); }
inline void unmap_pages(void* start, size_t) { VirtualFree(start, 0, RELEASE); }
#else
inline void* map_pages(size_t size) {
    constexpr size_t HUGE_PAGE = size_t(2) << 20;
    size_t slack = size >= HUGE_PAGE ? HUGE_PAGE : 0;
    void* mapped = mmap(nullptr, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return nullptr;
    if (!slack) return mapped;
    size_t before = -reinterpret_cast<uintptr_t>(mapped) % HUGE_PAGE;
    size += -size % sysconf(_SC_PAGESIZE);  // Only whole pages can be given back.
    char* start = static_cast<char*>(mapped) + before;
    if (before) munmap(mapped, before);
    munmap(start + size, slack - before);
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#endif
    return start;
}
inline void unmap_pages(void* start, size_t size) { munmap(start, size); }
#endif

inline void avoid_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t size) {
#ifdef MADV_NOHUGEPAGE
    madvise(start, size, MADV_NOHUGEPAGE);
#endif
}

// The lowest address of this thread's stack, or 0 if that is unknown.
inline uintptr_t stack_bottom() {
    static thread_local const uintptr_t bottom = [] {
        uintptr_t low = 0;
#if defined(_WIN32)
        uintptr_t high;
        GetCurrentThreadStackLimits(&low, &high);
#elif defined(__APPLE__)
        low = uintptr_t(pthread_get_stackaddr_np(pthread_self())) - pthread_get_stacksize_np(pthread_self());
#elif defined(__linux__)
        // The main thread's stack grows, and musl reports only how far it has come.
        pthread_attr_t attributes;
        if (syscall(SYS_gettid) != getpid() && !pthread_getattr_np(pthread_self(), &attributes)) {
            void* start;
            size_t size;
            if (!pthread_attr_getstack(&attributes, &start, &size)) low = uintptr_t(start);
            pthread_attr_destroy(&attributes);
        }
#endif
        return low;
    }();
    return bottom;
}

}  // namespace inarow
