#include "types/scalar.h"

enum { X87_BIAS = 16383, X87_SPECIAL = 0x7fff, DOUBLE_BIAS = 1023, DOUBLE_SPECIAL = 0x7ff };
enum { DOUBLE_FRACTION_BITS = 52, X87_EXTRA_BITS = 11 };

static void decode_integer(const uint8_t *bytes, size_t size, bool is_signed, ol_datum *out)
{
    uint8_t widened[16];
    out->is_negative = is_signed && bytes[size - 1] & 0x80;
    memset(widened, out->is_negative ? 0xff : 0, sizeof widened);
    memcpy(widened, bytes, size);
    out->low = ol_u64(widened);
    out->high = ol_u64(widened + 8);
    if (out->is_negative) {
        out->high = ~out->high + !out->low;
        out->low = -out->low;
    }
}

static bool narrow_x87(const uint8_t *bytes, uint64_t *out)
{
    uint64_t significand = ol_u64(bytes);
    int exponent = ol_u16(bytes + 8) & X87_SPECIAL;
    *out = (uint64_t)(bytes[9] >> 7) << 63;
    if (!exponent && !significand)
        return true;
    int narrowed = exponent == X87_SPECIAL ? DOUBLE_SPECIAL : exponent - X87_BIAS + DOUBLE_BIAS;
    if (!(significand >> 63) || significand % (1U << X87_EXTRA_BITS) || narrowed < 1 ||
        (narrowed >= DOUBLE_SPECIAL && exponent != X87_SPECIAL))
        return false;
    // x87 stores the leading 1 that a double implies.
    *out |= (uint64_t)narrowed << DOUBLE_FRACTION_BITS | significand << 1 >> (X87_EXTRA_BITS + 1);
    return true;
}

static bool decode_real(const uint8_t *bytes, size_t size, double *out)
{
    if (size == sizeof(float)) {
        float single;
        memcpy(&single, &(uint32_t){ol_u32(bytes)}, sizeof single);
        *out = single;
        return true;
    }
    uint64_t bits = ol_u64(bytes);
    bool is_exact = size == sizeof bits || narrow_x87(bytes, &bits);
    memcpy(out, &bits, sizeof *out);
    return is_exact;
}

bool ol_decode_scalar(const ol_shape *shape, const uint8_t *bytes, ol_datum *out)
{
    ol_type_kind kind = shape->type->kind;
    if (kind == OL_TYPE_FLOAT || kind == OL_TYPE_LONG_DOUBLE) {
        out->kind = OL_VALUE_FLOAT;
        return decode_real(bytes, shape->size, &out->real);
    }
    decode_integer(bytes, shape->size, kind == OL_TYPE_SIGNED, out);
    if (kind == OL_TYPE_BOOL && out->low <= 1)
        out->kind = OL_VALUE_BOOL;
    else if (kind == OL_TYPE_BOOL || kind == OL_TYPE_SIGNED || kind == OL_TYPE_UNSIGNED)
        out->kind = OL_VALUE_INTEGER;
    else
        out->kind = OL_VALUE_POINTER;
    return true;
}
