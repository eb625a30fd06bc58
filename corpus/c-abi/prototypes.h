/* Prototypes whose lowering front ends get wrong. It includes nothing, so it compiles for any
 * target. docs/front-ends.md shows how to test a front end with it.
 *
 * Each record is taken between two scalars, which shift if it uses up the wrong registers; it is
 * returned; and it is taken when one register of each kind is left on x86-64 ("late"), and on
 * targets with eight of each ("last").
 */
#ifndef ATTRLINT_PROTOTYPES_H
#define ATTRLINT_PROTOTYPES_H

#define INTS_5 int i1, int i2, int i3, int i4, int i5
#define INTS_7 INTS_5, int i6, int i7
#define DOUBLES_7 double d1, double d2, double d3, double d4, double d5, double d6, double d7

/* Scalars. Who extends a narrow integer, and how, differs between targets. */
typedef enum { RED, GREEN, BLUE } Channel;
void take_bool(int before, _Bool value, int after);
_Bool give_bool(void);
void take_char(int before, char value, int after);
char give_char(void);
void take_schar(int before, signed char value, int after);
signed char give_schar(void);
void take_uchar(int before, unsigned char value, int after);
unsigned char give_uchar(void);
void take_short(int before, short value, int after);
short give_short(void);
void take_ushort(int before, unsigned short value, int after);
unsigned short give_ushort(void);
void take_int(int before, int value, int after);
int give_int(void);
void take_uint(int before, unsigned value, int after);
unsigned give_uint(void);
void take_long(int before, long value, int after);
long give_long(void);
void take_ulong(int before, unsigned long value, int after);
unsigned long give_ulong(void);
void take_llong(int before, long long value, int after);
long long give_llong(void);
void take_enum(int before, Channel value, int after);
Channel give_enum(void);
void take_pointer(int before, void *value, int after);
void *give_pointer(void);
void take_float(int before, float value, int after);
float give_float(void);
void take_double(int before, double value, int after);
double give_double(void);
void take_ldouble(int before, long double value, int after);
long double give_ldouble(void);
void take_complex_float(int before, float _Complex value, int after);
float _Complex give_complex_float(void);
void take_complex_double(int before, double _Complex value, int after);
double _Complex give_complex_double(void);

/* Small structs of integers. The size decides between a register and an address. */
typedef struct { unsigned char a; } Byte;
void take_byte(Byte value, int count, float scale);
Byte give_byte(int seed);
void late_byte(INTS_5, DOUBLES_7, Byte value, int count, float scale);
void last_byte(INTS_7, DOUBLES_7, Byte value, int count, float scale);

typedef struct { unsigned char a, b; } Bytes2;
void take_bytes2(Bytes2 value, int count, float scale);
Bytes2 give_bytes2(int seed);
void late_bytes2(INTS_5, DOUBLES_7, Bytes2 value, int count, float scale);
void last_bytes2(INTS_7, DOUBLES_7, Bytes2 value, int count, float scale);

typedef struct { unsigned char r, g, b; } Bytes3;
void take_bytes3(Bytes3 value, int count, float scale);
Bytes3 give_bytes3(int seed);
void late_bytes3(INTS_5, DOUBLES_7, Bytes3 value, int count, float scale);
void last_bytes3(INTS_7, DOUBLES_7, Bytes3 value, int count, float scale);

typedef struct { unsigned char r, g, b, a; } Color;
void take_color(Color value, int count, float scale);
Color give_color(int seed);
void late_color(INTS_5, DOUBLES_7, Color value, int count, float scale);
void last_color(INTS_7, DOUBLES_7, Color value, int count, float scale);

typedef struct { char a[5]; } Bytes5;
void take_bytes5(Bytes5 value, int count, float scale);
Bytes5 give_bytes5(int seed);
void late_bytes5(INTS_5, DOUBLES_7, Bytes5 value, int count, float scale);
void last_bytes5(INTS_7, DOUBLES_7, Bytes5 value, int count, float scale);

typedef struct { char a[7]; } Bytes7;
void take_bytes7(Bytes7 value, int count, float scale);
Bytes7 give_bytes7(int seed);
void late_bytes7(INTS_5, DOUBLES_7, Bytes7 value, int count, float scale);
void last_bytes7(INTS_7, DOUBLES_7, Bytes7 value, int count, float scale);

typedef struct { char a[9]; } Bytes9;
void take_bytes9(Bytes9 value, int count, float scale);
Bytes9 give_bytes9(int seed);
void late_bytes9(INTS_5, DOUBLES_7, Bytes9 value, int count, float scale);
void last_bytes9(INTS_7, DOUBLES_7, Bytes9 value, int count, float scale);

typedef struct { char a[15]; } Bytes15;
void take_bytes15(Bytes15 value, int count, float scale);
Bytes15 give_bytes15(int seed);
void late_bytes15(INTS_5, DOUBLES_7, Bytes15 value, int count, float scale);
void last_bytes15(INTS_7, DOUBLES_7, Bytes15 value, int count, float scale);

typedef struct { short a; } Short;
void take_one_short(Short value, int count, float scale);
Short give_one_short(int seed);
void late_one_short(INTS_5, DOUBLES_7, Short value, int count, float scale);
void last_one_short(INTS_7, DOUBLES_7, Short value, int count, float scale);

typedef struct { short a, b, c; } Shorts3;
void take_shorts3(Shorts3 value, int count, float scale);
Shorts3 give_shorts3(int seed);
void late_shorts3(INTS_5, DOUBLES_7, Shorts3 value, int count, float scale);
void last_shorts3(INTS_7, DOUBLES_7, Shorts3 value, int count, float scale);

typedef struct { int a; } Int;
void take_one_int(Int value, int count, float scale);
Int give_one_int(int seed);
void late_one_int(INTS_5, DOUBLES_7, Int value, int count, float scale);
void last_one_int(INTS_7, DOUBLES_7, Int value, int count, float scale);

typedef struct { int x, y; } Ints2;
void take_ints2(Ints2 value, int count, float scale);
Ints2 give_ints2(int seed);
void late_ints2(INTS_5, DOUBLES_7, Ints2 value, int count, float scale);
void last_ints2(INTS_7, DOUBLES_7, Ints2 value, int count, float scale);

typedef struct { int x, y, z; } Ints3;
void take_ints3(Ints3 value, int count, float scale);
Ints3 give_ints3(int seed);
void late_ints3(INTS_5, DOUBLES_7, Ints3 value, int count, float scale);
void last_ints3(INTS_7, DOUBLES_7, Ints3 value, int count, float scale);

typedef struct { int x, y, w, h; } Ints4;
void take_ints4(Ints4 value, int count, float scale);
Ints4 give_ints4(int seed);
void late_ints4(INTS_5, DOUBLES_7, Ints4 value, int count, float scale);
void last_ints4(INTS_7, DOUBLES_7, Ints4 value, int count, float scale);

typedef struct { long long a; } Long;
void take_one_long(Long value, int count, float scale);
Long give_one_long(int seed);
void late_one_long(INTS_5, DOUBLES_7, Long value, int count, float scale);
void last_one_long(INTS_7, DOUBLES_7, Long value, int count, float scale);

typedef struct { long long a, b; } Longs2;
void take_longs2(Longs2 value, int count, float scale);
Longs2 give_longs2(int seed);
void late_longs2(INTS_5, DOUBLES_7, Longs2 value, int count, float scale);
void last_longs2(INTS_7, DOUBLES_7, Longs2 value, int count, float scale);

typedef struct { char a; int b; } CharInt;
void take_char_int(CharInt value, int count, float scale);
CharInt give_char_int(int seed);
void late_char_int(INTS_5, DOUBLES_7, CharInt value, int count, float scale);
void last_char_int(INTS_7, DOUBLES_7, CharInt value, int count, float scale);

typedef struct { int a; long long b; } IntLong;
void take_int_long(IntLong value, int count, float scale);
IntLong give_int_long(int seed);
void late_int_long(INTS_5, DOUBLES_7, IntLong value, int count, float scale);
void last_int_long(INTS_7, DOUBLES_7, IntLong value, int count, float scale);

typedef struct { long long a; char b; } LongChar;
void take_long_char(LongChar value, int count, float scale);
LongChar give_long_char(int seed);
void late_long_char(INTS_5, DOUBLES_7, LongChar value, int count, float scale);
void last_long_char(INTS_7, DOUBLES_7, LongChar value, int count, float scale);

typedef struct { _Bool a, b; short c; } Flags;
void take_flags(Flags value, int count, float scale);
Flags give_flags(int seed);
void late_flags(INTS_5, DOUBLES_7, Flags value, int count, float scale);
void last_flags(INTS_7, DOUBLES_7, Flags value, int count, float scale);

/* Structs of pointers, which are easily confused with a struct's address. */
typedef struct { void *p; } Handle;
void take_handle(Handle value, int count, float scale);
Handle give_handle(int seed);
void late_handle(INTS_5, DOUBLES_7, Handle value, int count, float scale);
void last_handle(INTS_7, DOUBLES_7, Handle value, int count, float scale);

typedef struct { char *begin, *end; } Range;
void take_range(Range value, int count, float scale);
Range give_range(int seed);
void late_range(INTS_5, DOUBLES_7, Range value, int count, float scale);
void last_range(INTS_7, DOUBLES_7, Range value, int count, float scale);

typedef struct { const char *data; unsigned long length; } Slice;
void take_slice(Slice value, int count, float scale);
Slice give_slice(int seed);
void late_slice(INTS_5, DOUBLES_7, Slice value, int count, float scale);
void last_slice(INTS_7, DOUBLES_7, Slice value, int count, float scale);

typedef struct { int tag; void *p; } Tagged;
void take_tagged(Tagged value, int count, float scale);
Tagged give_tagged(int seed);
void late_tagged(INTS_5, DOUBLES_7, Tagged value, int count, float scale);
void last_tagged(INTS_7, DOUBLES_7, Tagged value, int count, float scale);

/* Structs of floats. Some targets give each a register, some pack them, some treat them as bytes. */
typedef struct { float a; } Float;
void take_one_float(Float value, int count, float scale);
Float give_one_float(int seed);
void late_one_float(INTS_5, DOUBLES_7, Float value, int count, float scale);
void last_one_float(INTS_7, DOUBLES_7, Float value, int count, float scale);

typedef struct { float x, y; } Vector2;
void take_vector2(Vector2 value, int count, float scale);
Vector2 give_vector2(int seed);
void late_vector2(INTS_5, DOUBLES_7, Vector2 value, int count, float scale);
void last_vector2(INTS_7, DOUBLES_7, Vector2 value, int count, float scale);

typedef struct { float x, y, z; } Vector3;
void take_vector3(Vector3 value, int count, float scale);
Vector3 give_vector3(int seed);
void late_vector3(INTS_5, DOUBLES_7, Vector3 value, int count, float scale);
void last_vector3(INTS_7, DOUBLES_7, Vector3 value, int count, float scale);

typedef struct { float x, y, z, w; } Vector4;
void take_vector4(Vector4 value, int count, float scale);
Vector4 give_vector4(int seed);
void late_vector4(INTS_5, DOUBLES_7, Vector4 value, int count, float scale);
void last_vector4(INTS_7, DOUBLES_7, Vector4 value, int count, float scale);

typedef struct { float a[5]; } Floats5;
void take_floats5(Floats5 value, int count, float scale);
Floats5 give_floats5(int seed);
void late_floats5(INTS_5, DOUBLES_7, Floats5 value, int count, float scale);
void last_floats5(INTS_7, DOUBLES_7, Floats5 value, int count, float scale);

typedef struct { double a; } Double;
void take_one_double(Double value, int count, float scale);
Double give_one_double(int seed);
void late_one_double(INTS_5, DOUBLES_7, Double value, int count, float scale);
void last_one_double(INTS_7, DOUBLES_7, Double value, int count, float scale);

typedef struct { double x, y; } Doubles2;
void take_doubles2(Doubles2 value, int count, float scale);
Doubles2 give_doubles2(int seed);
void late_doubles2(INTS_5, DOUBLES_7, Doubles2 value, int count, float scale);
void last_doubles2(INTS_7, DOUBLES_7, Doubles2 value, int count, float scale);

typedef struct { double x, y, z; } Doubles3;
void take_doubles3(Doubles3 value, int count, float scale);
Doubles3 give_doubles3(int seed);
void late_doubles3(INTS_5, DOUBLES_7, Doubles3 value, int count, float scale);
void last_doubles3(INTS_7, DOUBLES_7, Doubles3 value, int count, float scale);

typedef struct { double a[4]; } Doubles4;
void take_doubles4(Doubles4 value, int count, float scale);
Doubles4 give_doubles4(int seed);
void late_doubles4(INTS_5, DOUBLES_7, Doubles4 value, int count, float scale);
void last_doubles4(INTS_7, DOUBLES_7, Doubles4 value, int count, float scale);

typedef struct { double a[9]; } Doubles9;
void take_doubles9(Doubles9 value, int count, float scale);
Doubles9 give_doubles9(int seed);
void late_doubles9(INTS_5, DOUBLES_7, Doubles9 value, int count, float scale);
void last_doubles9(INTS_7, DOUBLES_7, Doubles9 value, int count, float scale);

typedef struct { float a; double b; } FloatDouble;
void take_float_double(FloatDouble value, int count, float scale);
FloatDouble give_float_double(int seed);
void late_float_double(INTS_5, DOUBLES_7, FloatDouble value, int count, float scale);
void last_float_double(INTS_7, DOUBLES_7, FloatDouble value, int count, float scale);

typedef struct { double a; float b; } DoubleFloat;
void take_double_float(DoubleFloat value, int count, float scale);
DoubleFloat give_double_float(int seed);
void late_double_float(INTS_5, DOUBLES_7, DoubleFloat value, int count, float scale);
void last_double_float(INTS_7, DOUBLES_7, DoubleFloat value, int count, float scale);

/* Structs that mix integers and floats. */
typedef struct { int a; float b; } IntFloat;
void take_int_float(IntFloat value, int count, float scale);
IntFloat give_int_float(int seed);
void late_int_float(INTS_5, DOUBLES_7, IntFloat value, int count, float scale);
void last_int_float(INTS_7, DOUBLES_7, IntFloat value, int count, float scale);

typedef struct { float a; int b; } FloatInt;
void take_float_int(FloatInt value, int count, float scale);
FloatInt give_float_int(int seed);
void late_float_int(INTS_5, DOUBLES_7, FloatInt value, int count, float scale);
void last_float_int(INTS_7, DOUBLES_7, FloatInt value, int count, float scale);

typedef struct { char a; float b; } CharFloat;
void take_char_float(CharFloat value, int count, float scale);
CharFloat give_char_float(int seed);
void late_char_float(INTS_5, DOUBLES_7, CharFloat value, int count, float scale);
void last_char_float(INTS_7, DOUBLES_7, CharFloat value, int count, float scale);

typedef struct { int a; double b; } IntDouble;
void take_int_double(IntDouble value, int count, float scale);
IntDouble give_int_double(int seed);
void late_int_double(INTS_5, DOUBLES_7, IntDouble value, int count, float scale);
void last_int_double(INTS_7, DOUBLES_7, IntDouble value, int count, float scale);

typedef struct { double a; char b; } DoubleChar;
void take_double_char(DoubleChar value, int count, float scale);
DoubleChar give_double_char(int seed);
void late_double_char(INTS_5, DOUBLES_7, DoubleChar value, int count, float scale);
void last_double_char(INTS_7, DOUBLES_7, DoubleChar value, int count, float scale);

typedef struct { long long a; double b; } LongAndDouble;
void take_long_and_double(LongAndDouble value, int count, float scale);
LongAndDouble give_long_and_double(int seed);
void late_long_and_double(INTS_5, DOUBLES_7, LongAndDouble value, int count, float scale);
void last_long_and_double(INTS_7, DOUBLES_7, LongAndDouble value, int count, float scale);

typedef struct { void *p; float a; } PointerFloat;
void take_pointer_float(PointerFloat value, int count, float scale);
PointerFloat give_pointer_float(int seed);
void late_pointer_float(INTS_5, DOUBLES_7, PointerFloat value, int count, float scale);
void last_pointer_float(INTS_7, DOUBLES_7, PointerFloat value, int count, float scale);

typedef struct { float x, y; int id; } FloatsInt;
void take_floats_int(FloatsInt value, int count, float scale);
FloatsInt give_floats_int(int seed);
void late_floats_int(INTS_5, DOUBLES_7, FloatsInt value, int count, float scale);
void last_floats_int(INTS_7, DOUBLES_7, FloatsInt value, int count, float scale);

typedef struct { int id; float x, y; } IntFloats;
void take_int_floats(IntFloats value, int count, float scale);
IntFloats give_int_floats(int seed);
void late_int_floats(INTS_5, DOUBLES_7, IntFloats value, int count, float scale);
void last_int_floats(INTS_7, DOUBLES_7, IntFloats value, int count, float scale);

typedef struct { short a, b; double c; } ShortsDouble;
void take_shorts_double(ShortsDouble value, int count, float scale);
ShortsDouble give_shorts_double(int seed);
void late_shorts_double(INTS_5, DOUBLES_7, ShortsDouble value, int count, float scale);
void last_shorts_double(INTS_7, DOUBLES_7, ShortsDouble value, int count, float scale);

/* Nested structs and arrays, which count by their scalars. */
typedef struct { Float inner; } Wrapped;
void take_wrapped(Wrapped value, int count, float scale);
Wrapped give_wrapped(int seed);
void late_wrapped(INTS_5, DOUBLES_7, Wrapped value, int count, float scale);
void last_wrapped(INTS_7, DOUBLES_7, Wrapped value, int count, float scale);

typedef struct { double a[1]; } OneElement;
void take_one_element(OneElement value, int count, float scale);
OneElement give_one_element(int seed);
void late_one_element(INTS_5, DOUBLES_7, OneElement value, int count, float scale);
void last_one_element(INTS_7, DOUBLES_7, OneElement value, int count, float scale);

typedef struct { Vector2 from, to; } Segment;
void take_segment(Segment value, int count, float scale);
Segment give_segment(int seed);
void late_segment(INTS_5, DOUBLES_7, Segment value, int count, float scale);
void last_segment(INTS_7, DOUBLES_7, Segment value, int count, float scale);

typedef struct { Vector3 origin, direction; } Ray;
void take_ray(Ray value, int count, float scale);
Ray give_ray(int seed);
void late_ray(INTS_5, DOUBLES_7, Ray value, int count, float scale);
void last_ray(INTS_7, DOUBLES_7, Ray value, int count, float scale);

typedef struct { Vector3 at; Color color; } Vertex;
void take_vertex(Vertex value, int count, float scale);
Vertex give_vertex(int seed);
void late_vertex(INTS_5, DOUBLES_7, Vertex value, int count, float scale);
void last_vertex(INTS_7, DOUBLES_7, Vertex value, int count, float scale);

typedef struct { CharInt a[2]; } Pairs;
void take_pairs(Pairs value, int count, float scale);
Pairs give_pairs(int seed);
void late_pairs(INTS_5, DOUBLES_7, Pairs value, int count, float scale);
void last_pairs(INTS_7, DOUBLES_7, Pairs value, int count, float scale);

/* Large structs, which travel in memory or in many registers. */
typedef struct { char a[17]; } Bytes17;
void take_bytes17(Bytes17 value, int count, float scale);
Bytes17 give_bytes17(int seed);
void late_bytes17(INTS_5, DOUBLES_7, Bytes17 value, int count, float scale);
void last_bytes17(INTS_7, DOUBLES_7, Bytes17 value, int count, float scale);

typedef struct { int a, b, c, d, e; } Ints5;
void take_ints5(Ints5 value, int count, float scale);
Ints5 give_ints5(int seed);
void late_ints5(INTS_5, DOUBLES_7, Ints5 value, int count, float scale);
void last_ints5(INTS_7, DOUBLES_7, Ints5 value, int count, float scale);

typedef struct { long long a, b, c; } Longs3;
void take_longs3(Longs3 value, int count, float scale);
Longs3 give_longs3(int seed);
void late_longs3(INTS_5, DOUBLES_7, Longs3 value, int count, float scale);
void last_longs3(INTS_7, DOUBLES_7, Longs3 value, int count, float scale);

typedef struct { float m[4][4]; } Matrix;
void take_matrix(Matrix value, int count, float scale);
Matrix give_matrix(int seed);
void late_matrix(INTS_5, DOUBLES_7, Matrix value, int count, float scale);
void last_matrix(INTS_7, DOUBLES_7, Matrix value, int count, float scale);

typedef struct { int length; char text[96]; } Buffer;
void take_buffer(Buffer value, int count, float scale);
Buffer give_buffer(int seed);
void late_buffer(INTS_5, DOUBLES_7, Buffer value, int count, float scale);
void last_buffer(INTS_7, DOUBLES_7, Buffer value, int count, float scale);

/* Unions. Every member has a say in where the bytes go. */
typedef union { int i; float f; } IntOrFloat;
void take_int_or_float(IntOrFloat value, int count, float scale);
IntOrFloat give_int_or_float(int seed);
void late_int_or_float(INTS_5, DOUBLES_7, IntOrFloat value, int count, float scale);
void last_int_or_float(INTS_7, DOUBLES_7, IntOrFloat value, int count, float scale);

typedef union { float f; double d; } FloatOrDouble;
void take_float_or_double(FloatOrDouble value, int count, float scale);
FloatOrDouble give_float_or_double(int seed);
void late_float_or_double(INTS_5, DOUBLES_7, FloatOrDouble value, int count, float scale);
void last_float_or_double(INTS_7, DOUBLES_7, FloatOrDouble value, int count, float scale);

typedef union { double d; void *p; } DoubleOrPointer;
void take_double_or_pointer(DoubleOrPointer value, int count, float scale);
DoubleOrPointer give_double_or_pointer(int seed);
void late_double_or_pointer(INTS_5, DOUBLES_7, DoubleOrPointer value, int count, float scale);
void last_double_or_pointer(INTS_7, DOUBLES_7, DoubleOrPointer value, int count, float scale);

typedef union { Vector3 v; float a[3]; } NamedOrIndexed;
void take_named_or_indexed(NamedOrIndexed value, int count, float scale);
NamedOrIndexed give_named_or_indexed(int seed);
void late_named_or_indexed(INTS_5, DOUBLES_7, NamedOrIndexed value, int count, float scale);
void last_named_or_indexed(INTS_7, DOUBLES_7, NamedOrIndexed value, int count, float scale);

typedef union { char c; long long a[2]; } CharOrLongs;
void take_char_or_longs(CharOrLongs value, int count, float scale);
CharOrLongs give_char_or_longs(int seed);
void late_char_or_longs(INTS_5, DOUBLES_7, CharOrLongs value, int count, float scale);
void last_char_or_longs(INTS_7, DOUBLES_7, CharOrLongs value, int count, float scale);

typedef struct { int kind; union { int i; double d; } as; } Variant;
void take_variant(Variant value, int count, float scale);
Variant give_variant(int seed);
void late_variant(INTS_5, DOUBLES_7, Variant value, int count, float scale);
void last_variant(INTS_7, DOUBLES_7, Variant value, int count, float scale);

/* Bit-fields, and layouts that an attribute changes. */
typedef struct { unsigned a : 3, b : 9, c : 12; } Bits;
void take_bits(Bits value, int count, float scale);
Bits give_bits(int seed);
void late_bits(INTS_5, DOUBLES_7, Bits value, int count, float scale);
void last_bits(INTS_7, DOUBLES_7, Bits value, int count, float scale);

typedef struct { int a : 5; float b; } BitsFloat;
void take_bits_float(BitsFloat value, int count, float scale);
BitsFloat give_bits_float(int seed);
void late_bits_float(INTS_5, DOUBLES_7, BitsFloat value, int count, float scale);
void last_bits_float(INTS_7, DOUBLES_7, BitsFloat value, int count, float scale);

typedef struct __attribute__((packed)) { char a; int b; } Packed;
void take_packed(Packed value, int count, float scale);
Packed give_packed(int seed);
void late_packed(INTS_5, DOUBLES_7, Packed value, int count, float scale);
void last_packed(INTS_7, DOUBLES_7, Packed value, int count, float scale);

typedef struct __attribute__((packed)) { float a; double b; } PackedFloats;
void take_packed_floats(PackedFloats value, int count, float scale);
PackedFloats give_packed_floats(int seed);
void late_packed_floats(INTS_5, DOUBLES_7, PackedFloats value, int count, float scale);
void last_packed_floats(INTS_7, DOUBLES_7, PackedFloats value, int count, float scale);

typedef struct __attribute__((aligned(16))) { long long a, b; } Aligned;
void take_aligned(Aligned value, int count, float scale);
Aligned give_aligned(int seed);
void late_aligned(INTS_5, DOUBLES_7, Aligned value, int count, float scale);
void last_aligned(INTS_7, DOUBLES_7, Aligned value, int count, float scale);

/* Scalars on the stack, where Apple's arm64 packs them and 32-bit targets align wide ones. */
void many_chars(INTS_7, int i8, char a, char b, short c, _Bool d, int e);
void many_floats(DOUBLES_7, double d8, float a, float b, double c, float d);
void many_longs(int a, long long b, int c, long long d, int e, long long f, int g, long long h);
void many_mixed(int a, double b, float c, long long d, float e, double f, char g, double h);
void float_gaps(float a, double b, float c, Vector2 d, double e, float f);

/* Several records at once. The address of a result takes a register on most targets. */
void draw_sphere(Vector3 centre, float radius, Color color);
void draw_line(Vector2 from, Vector2 to, Color color);
void draw_quad(Vector3 a, Vector3 b, Vector3 c, Vector3 d, Color color);
void compare_slices(Slice a, Slice b, Slice c, Slice d, Handle e);
Vector3 cross(Vector3 a, Vector3 b);
Vector3 transform(Vector3 point, Matrix by);
Matrix multiply(Matrix a, Matrix b);
Longs3 result_then_pair(int a, int b, int c, int d, Longs2 pair, int e);
Ray result_then_floats(Vector2 at, double depth, Vertex near);

/* Variadics. The `...` can move the fixed parameters too. */
int log_text(const char *format, ...);
int log_level(char level, short code, const char *format, ...);
double sum_doubles(double first, ...);
void log_point(Vector2 point, float scale, ...);
void log_slice(Slice format, ...);
Longs3 collect(int count, ...);
Doubles2 average(int count, ...);

/* Callbacks. A function that is passed here must be defined as C would define it. */
void on_move(void (*callback)(Vector2 to));
void on_key(_Bool (*callback)(unsigned char key, short repeats));
void on_paint(Color (*callback)(Vector3 at, float time));
void on_update(Matrix (*callback)(Matrix old, void *state), void *state);

#endif
