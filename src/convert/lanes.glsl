// What the shared maths is written in, for a shader: one invocation is one lane. base/lanes.h is
// the same for C.
#define lane_u uint
#define lane_f float
#define lane_mask bool
#define uint32_t uint

// Defines a struct, makes one of four members, and defines a function.
#define RECORD(name) struct name
#define MAKE(name, a, b, c, d) name(a, b, c, d)
#define LANE_FN

// Forbids fusing or reordering the operations that a float comes from. Every float that arithmetic
// makes must end in a variable or a function's result that is marked with it.
#define EXACT precise

#define splat(number) (number)
#define splat_f(number) (number)
#define bits_of floatBitsToUint
#define float_of uintBitsToFloat
#define to_float(number) float(number)
#define truncated(number) uint(number)
#define pick(mask, yes, no) mix(no, yes, mask)
#define is_less(a, b) ((a) < (b))
#define is_same(a, b) ((a) == (b))
#define least min
#define greatest max
