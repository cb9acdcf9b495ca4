// objc_msgSend for x86_64: looks the method up, then jumps to it with the arguments untouched.
// The _stret forms are for methods that return a struct in memory, whose address comes first.
#ifdef __x86_64__
    .text

.macro ENTRY name
    .globl \name
\name:
    .cfi_startproc
.endm

// %r10 is the class to search, or zero for the receiver's. The arguments are the slots that the
// receiver and the selector are saved in.
.macro LOOK_UP_AND_JUMP receiver, selector
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $192, %rsp
    mov %rdi, 0(%rsp)
    mov %rsi, 8(%rsp)
    mov %rdx, 16(%rsp)
    mov %rcx, 24(%rsp)
    mov %r8, 32(%rsp)
    mov %r9, 40(%rsp)
    mov %rax, 48(%rsp)                  // how many vector registers a variadic call uses
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movdqu %xmm\n, 64 + 16 * \n(%rsp)
    .endr

    mov %r10, %rax
    test %rax, %rax
    jnz 1f
    mov \receiver(%rsp), %rdi
    call _object_getClass
1:  mov \receiver(%rsp), %rdi
    mov \selector(%rsp), %rsi
    mov %rax, %rdx
    mov $3, %ecx                        // LOOKUP_INITIALIZE | LOOKUP_RESOLVER
    call _lookUpImpOrForward
    mov %rax, %r11

    mov 0(%rsp), %rdi
    mov 8(%rsp), %rsi
    mov 16(%rsp), %rdx
    mov 24(%rsp), %rcx
    mov 32(%rsp), %r8
    mov 40(%rsp), %r9
    mov 48(%rsp), %rax
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movdqu 64 + 16 * \n(%rsp), %xmm\n
    .endr
    leave
    jmp *%r11
    .cfi_endproc
.endm

ENTRY _objc_msgSend
    xor %r10d, %r10d
    test %rdi, %rdi
    jnz __objc_msgSend_uncached
    xor %eax, %eax                      // a message to nil returns zero in every register
    xor %edx, %edx
    xorps %xmm0, %xmm0
    xorps %xmm1, %xmm1
    ret
    .cfi_endproc

ENTRY _objc_msgSend_fpret
    xor %r10d, %r10d
    test %rdi, %rdi
    jnz __objc_msgSend_uncached
    fldz
    ret
    .cfi_endproc

ENTRY _objc_msgSend_stret
    xor %r10d, %r10d
    test %rsi, %rsi
    jnz __objc_msgSend_stret_uncached
    mov %rdi, %rax
    ret
    .cfi_endproc

ENTRY _objc_msgSendSuper
    mov 8(%rdi), %r10                   // the class to search
    mov (%rdi), %rdi
    jmp __objc_msgSend_uncached
    .cfi_endproc

ENTRY _objc_msgSendSuper2
    mov 8(%rdi), %r10                   // the class of the sending method
    mov 8(%r10), %r10                   // its superclass
    mov (%rdi), %rdi
    jmp __objc_msgSend_uncached
    .cfi_endproc

ENTRY _objc_msgSendSuper2_stret
    mov 8(%rsi), %r10
    mov 8(%r10), %r10
    mov (%rsi), %rsi
    jmp __objc_msgSend_stret_uncached
    .cfi_endproc

__objc_msgSend_uncached:
    LOOK_UP_AND_JUMP 0, 8

__objc_msgSend_stret_uncached:
    LOOK_UP_AND_JUMP 8, 16
#endif
