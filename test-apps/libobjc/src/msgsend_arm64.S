// objc_msgSend for arm64: looks the method up, then jumps to it with the arguments untouched.
#ifdef __arm64__
    .text
    .p2align 2

    .globl _objc_msgSend
_objc_msgSend:
    .cfi_startproc
    mov x16, #0
    cbnz x0, __objc_msgSend_uncached
    mov x1, #0                          // a message to nil returns zero in every register
    movi d0, #0
    movi d1, #0
    movi d2, #0
    movi d3, #0
    ret
    .cfi_endproc

    .globl _objc_msgSendSuper
_objc_msgSendSuper:
    .cfi_startproc
    ldp x0, x16, [x0]                   // the receiver, and the class to search
    b __objc_msgSend_uncached
    .cfi_endproc

    .globl _objc_msgSendSuper2
_objc_msgSendSuper2:
    .cfi_startproc
    ldp x0, x16, [x0]                   // the receiver, and the class of the sending method
    ldr x16, [x16, #8]
    and x16, x16, #0x00007ffffffffff8   // its superclass, without any signature
    b __objc_msgSend_uncached
    .cfi_endproc

// x16 is the class to search, or zero for the receiver's.
__objc_msgSend_uncached:
    .cfi_startproc
    stp x29, x30, [sp, #-16]!
    mov x29, sp
    .cfi_def_cfa w29, 16
    .cfi_offset w30, -8
    .cfi_offset w29, -16
    sub sp, sp, #208
    stp x0, x1, [sp]
    stp x2, x3, [sp, #16]
    stp x4, x5, [sp, #32]
    stp x6, x7, [sp, #48]
    str x8, [sp, #64]
    stp q0, q1, [sp, #80]
    stp q2, q3, [sp, #112]
    stp q4, q5, [sp, #144]
    stp q6, q7, [sp, #176]

    mov x2, x16
    cbnz x2, 1f
    bl _object_getClass
    mov x2, x0
    ldp x0, x1, [sp]
1:  mov w3, #3                          // LOOKUP_INITIALIZE | LOOKUP_RESOLVER
    bl _lookUpImpOrForward
    mov x17, x0

    ldp x0, x1, [sp]
    ldp x2, x3, [sp, #16]
    ldp x4, x5, [sp, #32]
    ldp x6, x7, [sp, #48]
    ldr x8, [sp, #64]
    ldp q0, q1, [sp, #80]
    ldp q2, q3, [sp, #112]
    ldp q4, q5, [sp, #144]
    ldp q6, q7, [sp, #176]
    mov sp, x29
    ldp x29, x30, [sp], #16
    br x17
    .cfi_endproc
#endif
