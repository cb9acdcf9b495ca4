// libobjc-trampolines.dylib: pages of code that the runtime maps again after a page of block
// pointers and this image's header. Each trampoline finds its block at a fixed distance.
#define PAGE 0x4000
#define FIRST 32 // the shared code comes before it
#define INVOKE 16

    .text
    .p2align 14
    .globl __objc_blockTrampolineImpl, __objc_blockTrampolineStart
#ifdef __arm64__
__objc_blockTrampolineImpl:
0:  mov x1, x0
    ldr x0, [x17]
    ldr x16, [x0, #INVOKE]
    br x16
    .p2align 5
__objc_blockTrampolineStart:
    .rept (PAGE - FIRST) / 8
    adr x17, #-2 * PAGE
    b 0b
    .endr
#else
// The return address of a five-byte call tells the shared code which trampoline was entered.
.macro SHARED_CODE pages, receiver, selector
0:  pop %r10
    mov \receiver, \selector
    mov -\pages * PAGE - 5(%r10), \receiver
    jmp *INVOKE(\receiver)
    .p2align 5
.endm

.macro TRAMPOLINES
    .rept (PAGE - FIRST) / 8
    call 0b
    .byte 0xcc, 0xcc, 0xcc
    .endr
.endm

__objc_blockTrampolineImpl:
    SHARED_CODE 2, %rdi, %rsi
__objc_blockTrampolineStart:
    TRAMPOLINES
    // For blocks that return a struct in memory, whose address comes first.
    SHARED_CODE 3, %rsi, %rdx
    TRAMPOLINES
#endif
