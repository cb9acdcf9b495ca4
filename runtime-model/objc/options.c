#include "objc/options.h"

#include <strings.h>

enum { ENVIRONMENT_LIMIT = 16384 };

static const struct {
    const char *name, *variable;
} OPTIONS[] = {
    {"OBJC_DEBUG_ALT_HANDLERS", "DebugAltHandlers"},
    {"OBJC_DEBUG_DONT_CRASH", "DebugDontCrash"},
    {"OBJC_DEBUG_DUPLICATE_CLASSES", "DebugDuplicateClasses"},
    {"OBJC_DEBUG_FRAGILE_SUPERCLASSES", "DebugFragileSuperclasses"},
    {"OBJC_DEBUG_MISSING_POOLS", "DebugMissingPools"},
    {"OBJC_DEBUG_NIL_SYNC", "DebugNilSync"},
    {"OBJC_DEBUG_NONFRAGILE_IVARS", "DebugNonFragileIvars"},
    {"OBJC_DEBUG_POOL_ALLOCATION", "DebugPoolAllocation"},
    {"OBJC_DEBUG_POOL_DEPTH", "DebugPoolDepth"},
    {"OBJC_DEBUG_SCAN_WEAK_TABLES", "DebugScanWeakTables"},
    {"OBJC_DEBUG_SCRIBBLE_CACHES", "DebugScribbleCaches"},
    {"OBJC_DEBUG_SYNC_ERRORS", "DebugSyncErrors"},
    {"OBJC_DEBUG_UNLOAD", "DebugUnload"},
    {"OBJC_DEBUG_WEAK_ERRORS", "DebugWeakErrors"},
    {"OBJC_DISABLE_AUTORELEASE_COALESCING", "DisableAutoreleaseCoalescing"},
    {"OBJC_DISABLE_AUTORELEASE_COALESCING_LRU", "DisableAutoreleaseCoalescingLRU"},
    {"OBJC_DISABLE_FAULTS", "DisableFaults"},
    {"OBJC_DISABLE_INITIALIZE_FORK_SAFETY", "DisableInitializeForkSafety"},
    {"OBJC_DISABLE_NONPOINTER_ISA", "DisableNonpointerIsa"},
    {"OBJC_DISABLE_PREATTACHED_CATEGORIES", "DisablePreattachedCategories"},
    {"OBJC_DISABLE_PREOPTIMIZATION", "DisablePreopt"},
    {"OBJC_DISABLE_PREOPTIMIZED_CACHES", "DisablePreoptCaches"},
    {"OBJC_DISABLE_TAGGED_POINTERS", "DisableTaggedPointers"},
    {"OBJC_DISABLE_TAG_OBFUSCATION", "DisableTaggedPointerObfuscation"},
    {"OBJC_DISABLE_VTABLES", "DisableVtables"},
    {"OBJC_PRINT_ALT_HANDLERS", "PrintAltHandlers"},
    {"OBJC_PRINT_CACHE_SETUP", "PrintCaches"},
    {"OBJC_PRINT_CLASS_SETUP", "PrintConnecting"},
    {"OBJC_PRINT_CUSTOM_AWZ", "PrintCustomAWZ"},
    {"OBJC_PRINT_CUSTOM_CORE", "PrintCustomCore"},
    {"OBJC_PRINT_CUSTOM_RR", "PrintCustomRR"},
    {"OBJC_PRINT_CXX_CTORS", "PrintCxxCtors"},
    {"OBJC_PRINT_DEPRECATION_WARNINGS", "PrintDeprecation"},
    {"OBJC_PRINT_EXCEPTIONS", "PrintExceptions"},
    {"OBJC_PRINT_EXCEPTION_THROW", "PrintExceptionThrow"},
    {"OBJC_PRINT_FUTURE_CLASSES", "PrintFuture"},
    {"OBJC_PRINT_IMAGES", "PrintImages"},
    {"OBJC_PRINT_IMAGE_TIMES", "PrintImageTimes"},
    {"OBJC_PRINT_INITIALIZE_METHODS", "PrintInitializing"},
    {"OBJC_PRINT_IVAR_SETUP", "PrintIvars"},
    {"OBJC_PRINT_LOAD_METHODS", "PrintLoading"},
    {"OBJC_PRINT_POOL_HIGHWATER", "PrintPoolHiwat"},
    {"OBJC_PRINT_PREOPTIMIZATION", "PrintPreopt"},
    {"OBJC_PRINT_PROTOCOL_SETUP", "PrintProtocols"},
    {"OBJC_PRINT_RAW_ISA", "PrintRawIsa"},
    {"OBJC_PRINT_REPLACED_METHODS", "PrintReplacedMethods"},
    {"OBJC_PRINT_RESOLVED_METHODS", "PrintResolving"},
    {"OBJC_PRINT_VTABLE_IMAGES", "PrintVtableImages"},
    {"OBJC_PRINT_VTABLE_SETUP", "PrintVtables"},
};

// `setting` is what follows the option's name.
static bool turns_on(const ol_runtime *runtime, const char *setting)
{
    static const char *const values[] = {"=yes",
                                         "=y",
                                         "=1",
                                         "=true",
                                         "=on",
                                         "=warn",
                                         "=fatal",
                                         "=halt",
                                         "=fault",
                                         "=stochastic-fault",
                                         "=stochasticFault"};
    if (runtime->release < OL_SINCE_OPTION_WORDS)
        return strcmp(setting, "=YES") == 0;
    for (size_t i = 0; i < OL_COUNT(values); i++)
        if (strcasecmp(setting, values[i]) == 0)
            return true;
    return false;
}

static bool read_environment(ol_model *model, ol_strings *out)
{
    uint64_t entries = 0, entry;
    OL_EACH (image, ol_images_of(model)->all)
        if (!entries && (strcmp(image->name, "libdyld.dylib") == 0 ||
                         strcmp(image->name, "libSystem.B.dylib") == 0))
            ol_read_u64(model->reader, ol_image_symbol(model, image, "environ"), &entries);
    for (size_t i = 0; i < ENVIRONMENT_LIMIT && ol_read_u64(model->reader, entries + i * 8, &entry);
         i++) {
        if (!entry)
            return true;
        const char *text = ol_read_string(model->reader, entry);
        for (size_t option = 0; text && option < OL_COUNT(OPTIONS); option++)
            if (ol_starts_with(text, OPTIONS[option].name) &&
                turns_on(model->runtime, text + strlen(OPTIONS[option].name)))
                OL_PUSH(model->arena, *out, OPTIONS[option].name);
    }
    return false;
}

ol_options_source ol_read_options(ol_model *model, ol_strings *out)
{
    if (!ol_runtime_symbol(model, "PrintLoading"))
        return read_environment(model, out) ? OL_OPTIONS_FROM_ENVIRONMENT : OL_OPTIONS_UNKNOWN;
    // Some generations keep a bool and some an enum; the first byte serves for both.
    uint64_t value;
    for (size_t i = 0; i < OL_COUNT(OPTIONS); i++)
        if (ol_runtime_variable(model, OPTIONS[i].variable, 1, &value) && value)
            OL_PUSH(model->arena, *out, OPTIONS[i].name);
    return ol_runtime_variable(model, "PrintLoading", 1, &value) ? OL_OPTIONS_FROM_RUNTIME
                                                                 : OL_OPTIONS_UNKNOWN;
}
