// Entry points for the functions that the host implements. It knows each by its trap's address.
.text
.subsections_via_symbols

.macro begin_stub name
    .p2align 2
    .globl "\name"
"\name":
    .cfi_startproc
#ifdef __arm64__
    svc #0x80
#else
    int $0x80
#endif
.endm

.macro plain_stub name
    begin_stub \name
    ret
    .cfi_endproc
.endm

// The trap returns a task number, and dyld makes that task's calls on this stack.
.macro task_stub name
    begin_stub \name
#ifdef __arm64__
    stp x29, x30, [sp, #-16]!
    mov x29, sp
    .cfi_def_cfa w29, 16
    .cfi_offset w30, -8
    .cfi_offset w29, -16
    bl _dyld_run_task
    ldp x29, x30, [sp], #16
    .cfi_def_cfa sp, 0
    .cfi_same_value w30
    .cfi_same_value w29
#else
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    mov %rax, %rdi
    call _dyld_run_task
    pop %rbp
    .cfi_def_cfa %rsp, 8
    .cfi_same_value %rbp
#endif
    ret
    .cfi_endproc
.endm
