// The directory by which Windows finds a program's thread-local variables. Microsoft's start-up
// code has it, and Wine's, which the clang-cl preset links instead, does not.
#ifdef _MSC_VER
#include <windows.h>

// The linker sorts these sections by name, so every such variable lies between the two.
#pragma section(".tls", read, write)
#pragma section(".tls$ZZZ", read, write)
__declspec(allocate(".tls")) char _tls_start = 0;
__declspec(allocate(".tls$ZZZ")) char _tls_end = 0;

ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {(ULONG_PTR)&_tls_start, (ULONG_PTR)&_tls_end,
                                       (ULONG_PTR)&_tls_index};
#endif
