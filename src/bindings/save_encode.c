/* The encoder reads tables directly (script/vm.h) and writes to memory from malloc. It makes no
 * call into Lua until it has finished, so no finalizer can change a table under it. */
#include "bindings/save_text.h"

#include "script/vm.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <math.h>
#include <stb_sprintf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BYTES ((size_t)SAVE_MOST_MIB << 20)
#define NUMBER_SIZE 32  /* Room for any number or word, and the byte after it. */
#define LONGEST_PATH 12 /* How many keys a message gives on the way to a value at fault. */

typedef enum Fault {
    FAULT_NONE,
    FAULT_MEMORY,
    FAULT_SIZE,
    FAULT_DEPTH,
    FAULT_CYCLE,
    FAULT_KEY,
    FAULT_VALUE
} Fault;

typedef struct Field {
    VmValue key, value;
} Field;

typedef struct Encoder {
    char *text;
    size_t size, capacity;

    /* A stack that holds, for each table being written, the sorted fields of its hash part. */
    Field *fields;
    size_t field_count, field_capacity;

    /* The tables being written, from the outermost, and the key that each has reached. */
    const VmTable *tables[SAVE_DEEPEST];
    VmValue path[SAVE_DEEPEST];
    int depth;

    Fault fault;
    VmValue culprit; /* For FAULT_KEY and FAULT_VALUE. */
} Encoder;

static bool fail_with(Encoder *encoder, Fault fault) {
    encoder->fault = fault;
    return false;
}

static bool make_room(Encoder *encoder, size_t more) {
    if (encoder->size > MOST_BYTES) return fail_with(encoder, FAULT_SIZE);
    if (encoder->text && more <= encoder->capacity - encoder->size) return true;
    size_t capacity = 2 * encoder->capacity + more + 4096;
    char *text = realloc(encoder->text, capacity);
    if (!text) return fail_with(encoder, FAULT_MEMORY);
    encoder->text = text;
    encoder->capacity = capacity;
    return true;
}

/* Each of the format_ functions writes at `out`, and returns the end of what it wrote. */

static char *format_word(char *out, const char *word) {
    while (*word) *out++ = *word++;
    return out;
}

static char *format_digits(char *out, uint64_t number) {
    char digits[20];
    int count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
    } while (number /= 10);
    while (count > 0) *out++ = digits[--count];
    return out;
}

static char *format_float(char *out, double number) {
    if (isnan(number)) return format_word(out, "nan");
    if (signbit(number)) *out++ = '-';
    number = fabs(number);
    if (isinf(number)) return format_word(out, "inf");
    /* Most numbers that people choose have few decimals. Division and strtod both round correctly,
     * so if the division gives the number back, so will reading those decimals. */
    uint64_t millionths = number < 1e9 ? (uint64_t)(number * 1e6 + 0.5) : 0;
    if ((double)millionths / 1e6 == number) {
        out = format_digits(out, millionths / 1000000);
        char *point = out;
        out = format_digits(out, 1000000 + millionths % 1000000);
        *point = '.';
        while (out[-1] == '0' && out > point + 2) out--;
        return out;
    }
    /* 17 digits identify any double. stb is several times quicker than the C library, but its
     * arithmetic loses precision near the ends of the range. */
    bool moderate = number > 1e-200 && number < 1e200;
    int length = moderate ? stbsp_snprintf(out, NUMBER_SIZE - 1, "%.17g", number)
                          : snprintf(out, NUMBER_SIZE - 1, "%.17g", number);
    return strpbrk(out, ".e") ? out + length : format_word(out + length, ".0");
}

static bool needs_escape(unsigned char byte) {
    return byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7f;
}

static char *format_string(char *out, const VmString *string) {
    *out++ = '"';
    const unsigned char *byte = (const unsigned char *)string->text;
    for (const unsigned char *end = byte + vm_string_length(string); byte < end; byte++) {
        if (!needs_escape(*byte)) {
            *out++ = (char)*byte;
            continue;
        }
        out = format_word(out, "\\x");
        *out++ = "0123456789abcdef"[*byte >> 4];
        *out++ = "0123456789abcdef"[*byte & 15];
    }
    *out++ = '"';
    return out;
}

static bool is_plain(VmValue value) {
    int type = vm_type(&value);
    return type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TBOOLEAN;
}

/* Lua gives false and true one tag each, of which false has no variant bits. */
static bool is_true(VmValue boolean) {
    return boolean.tag != LUA_TBOOLEAN;
}

/* Writes a boolean, number or string, and then the byte `after`. */
static bool put_plain(Encoder *encoder, VmValue value, char after) {
    size_t length = vm_type(&value) == LUA_TSTRING ? vm_string_length(value.pointer) : 0;
    if (length > MOST_BYTES) return fail_with(encoder, FAULT_SIZE);
    if (!make_room(encoder, 4 * length + NUMBER_SIZE)) return false;
    char *out = encoder->text + encoder->size;
    if (value.tag == VM_INTEGER) {
        if (value.integer < 0) *out++ = '-';
        uint64_t bits = (uint64_t)value.integer;
        out = format_digits(out, value.integer < 0 ? 0 - bits : bits);
    } else if (value.tag == VM_FLOAT) {
        out = format_float(out, value.number);
    } else if (vm_type(&value) == LUA_TSTRING) {
        out = format_string(out, value.pointer);
    } else {
        out = format_word(out, is_true(value) ? "true" : "false");
    }
    *out++ = after;
    encoder->size = (size_t)(out - encoder->text);
    return true;
}

static bool put_brace(Encoder *encoder, char brace) {
    if (!make_room(encoder, 2)) return false;
    encoder->text[encoder->size++] = brace;
    encoder->text[encoder->size++] = '\n';
    return true;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_numbers(VmValue a, VmValue b) {
    if (a.tag == VM_INTEGER && b.tag == VM_INTEGER) return COMPARE(a.integer, b.integer);
    double first = a.tag == VM_INTEGER ? (double)a.integer : a.number;
    double second = b.tag == VM_INTEGER ? (double)b.integer : b.number;
    return first != second ? COMPARE(first, second) : COMPARE(a.tag, b.tag);
}

/* Numbers come first, then strings, then booleans, as for `pairs`. */
static int compare_fields(const void *first, const void *second) {
    static const int ranks[] = {[LUA_TNUMBER] = 0, [LUA_TSTRING] = 1, [LUA_TBOOLEAN] = 2};
    VmValue a = ((const Field *)first)->key, b = ((const Field *)second)->key;
    int type = vm_type(&a);
    if (type != vm_type(&b)) return ranks[type] - ranks[vm_type(&b)];
    if (type == LUA_TNUMBER) return compare_numbers(a, b);
    if (type == LUA_TBOOLEAN) return is_true(a) - is_true(b);
    size_t left = vm_string_length(a.pointer), right = vm_string_length(b.pointer);
    int order = memcmp(((const VmString *)a.pointer)->text, ((const VmString *)b.pointer)->text,
                       left < right ? left : right);
    return order ? order : COMPARE(left, right);
}

static bool push_hash_part(Encoder *encoder, const VmTable *table) {
    size_t first = encoder->field_count, count = (size_t)1 << table->node_count_log2;
    if (!encoder->fields || first + count > encoder->field_capacity) {
        Field *fields = realloc(encoder->fields, (2 * first + count) * sizeof *fields);
        if (!fields) return fail_with(encoder, FAULT_MEMORY);
        encoder->fields = fields;
        encoder->field_capacity = 2 * first + count;
    }
    for (const VmNode *node = table->nodes; node < table->nodes + count; node++) {
        Field field = {{.integer = node->key, .tag = node->key_tag},
                       {.integer = node->value.integer, .tag = node->value_tag}};
        if (vm_type(&field.value) == LUA_TNIL) continue;
        encoder->culprit = field.key;
        if (!is_plain(field.key)) return fail_with(encoder, FAULT_KEY);
        encoder->fields[encoder->field_count++] = field;
    }
    qsort(encoder->fields + first, encoder->field_count - first, sizeof(Field), compare_fields);
    return true;
}

static bool put_value(Encoder *encoder, VmValue value);

static bool put_field(Encoder *encoder, Field field) {
    encoder->path[encoder->depth - 1] = field.key;
    return put_plain(encoder, field.key, ' ') && put_value(encoder, field.value);
}

/* Which keys Lua keeps in the array part differs from run to run, so the two parts are merged. */
static bool put_fields(Encoder *encoder, const VmTable *table, size_t next) {
    size_t end = encoder->field_count;
    for (size_t i = 0, size = vm_array_size(table); i < size; i++) {
        Field item = {{.integer = (lua_Integer)i + 1, .tag = VM_INTEGER}, table->array[i]};
        if (vm_type(&item.value) == LUA_TNIL) continue;
        while (next < end && compare_fields(&encoder->fields[next], &item) < 0) {
            if (!put_field(encoder, encoder->fields[next++])) return false;
        }
        if (!put_field(encoder, item)) return false;
    }
    while (next < end) {
        if (!put_field(encoder, encoder->fields[next++])) return false;
    }
    return true;
}

static bool put_value(Encoder *encoder, VmValue value) {
    if (is_plain(value)) return put_plain(encoder, value, '\n');
    encoder->culprit = value;
    if (vm_type(&value) != LUA_TTABLE) return fail_with(encoder, FAULT_VALUE);
    const VmTable *table = value.pointer;
    for (int i = 0; i < encoder->depth; i++) {
        if (encoder->tables[i] == table) return fail_with(encoder, FAULT_CYCLE);
    }
    if (encoder->depth == SAVE_DEEPEST) return fail_with(encoder, FAULT_DEPTH);
    size_t first = encoder->field_count;
    if (!put_brace(encoder, '{') || !push_hash_part(encoder, table)) return false;
    encoder->tables[encoder->depth++] = table;
    if (!put_fields(encoder, table, first)) return false;
    encoder->depth--;
    encoder->field_count = first;
    return put_brace(encoder, '}');
}

static int push_results(lua_State *L) {
    static const char *const names[] = {[FAULT_SIZE] = "size",
                                        [FAULT_DEPTH] = "depth",
                                        [FAULT_CYCLE] = "cycle",
                                        [FAULT_KEY] = "key",
                                        [FAULT_VALUE] = "value"};
    const Encoder *encoder = lua_touserdata(L, 1);
    if (encoder->fault == FAULT_MEMORY) return luaL_error(L, "not enough memory");
    if (encoder->fault == FAULT_NONE) {
        lua_pushlstring(L, encoder->text, encoder->size);
        return 1;
    }
    /* These go on the stack before anything is allocated, which could collect them. */
    int keys = encoder->depth < LONGEST_PATH ? encoder->depth : LONGEST_PATH;
    lua_settop(L, 0);
    lua_settop(L, 2);
    vm_push(L, &encoder->culprit);
    for (int i = 0; i < keys; i++) vm_push(L, &encoder->path[i]);
    lua_pushstring(L, names[encoder->fault]);
    lua_replace(L, 2);
    return lua_gettop(L);
}

int l_encode_save(lua_State *L) {
    lua_settop(L, 1);
    watchdog_shield();
    Encoder *encoder = calloc(1, sizeof *encoder);
    int status = LUA_OK;
    if (encoder) {
        if (put_value(encoder, *vm_top(L))) make_room(encoder, 0);
        lua_pushcfunction(L, push_results);
        lua_pushlightuserdata(L, encoder);
        status = lua_pcall(L, 1, LUA_MULTRET, 0);
        free(encoder->text);
        free(encoder->fields);
        free(encoder);
    }
    watchdog_unshield();
    if (status != LUA_OK) return lua_error(L);
    return lua_gettop(L) > 1 ? lua_gettop(L) - 1 : luaL_error(L, "not enough memory");
}
