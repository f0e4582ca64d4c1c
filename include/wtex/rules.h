// Every rule that wtex checks: its id, the status that breaking it gives, and its text.
#ifndef WTEX_RULES_H
#define WTEX_RULES_H

#ifdef __cplusplus
extern "C" {
#endif

// X(id, kind, text) for each rule. Breaking WTEX_RULE_<id> gives the status WTEX_<kind>_ERROR.
// clang-format off
#define WTEX_RULES(X)                                                                              \
    /* Arguments */                                                                                \
    X(NULL_ARGUMENT, TYPE, "A required pointer or handle is not NULL.")                            \
    X(UNKNOWN_ENUM, TYPE, "An enum holds one of its values.")                                      \
    /* Objects */                                                                                  \
    X(OBJECT_INVALID, VALIDATION, "An object whose creation failed is not used.")                  \
    X(OBJECT_DEVICE, VALIDATION, "An object is used only with the device that made it.")           \
    X(TEXTURE_DESTROYED, VALIDATION, "A texture is not used once it is destroyed.")                \
    X(BUFFER_DESTROYED, VALIDATION, "A buffer is not used once it is destroyed.")                  \
    X(BUFFER_MAPPED, VALIDATION, "The queue uses no buffer that is mapped or waiting to map.")     \
    X(TEXTURE_USAGE, VALIDATION, "A texture or view has the usage that the call needs.")           \
    X(BUFFER_USAGE, VALIDATION, "A buffer has the usage that the call needs.")                     \
    /* Devices */                                                                                  \
    X(DEVICE_FEATURE, TYPE, "The adapter has every required feature.")                             \
    X(DEVICE_LIMIT, OPERATION, "No required limit is above the adapter's.")                        \
    X(DEVICE_ALLOCATOR, TYPE, "An allocator has both functions or neither.")                       \
    X(SCOPE_FILTER, TYPE, "A scope catches validation, out-of-memory or internal errors.")         \
    X(SCOPE_EMPTY, OPERATION, "A thread pops only scopes that it pushed.")                         \
    X(TICKET, OPERATION, "A ticket that is waited for was issued by the device.")                  \
    /* Creating textures */                                                                        \
    X(FORMAT_FEATURE, VALIDATION, "The feature that a format needs is on.")                        \
    X(USAGE_BITS, VALIDATION, "A texture's or buffer's usage is not 0 and has only known bits.")   \
    X(TEXTURE_EMPTY, VALIDATION, "A texture's width, height and depth or layers are above 0.")     \
    X(TEXTURE_SIZE_LIMIT, VALIDATION, "A texture's size is within the device's limits.")           \
    X(TEXTURE_1D_SIZE, VALIDATION, "A 1D texture has height 1 and one layer.")                     \
    X(TEXTURE_1D_FORMAT, VALIDATION, "A 1D texture has an uncompressed colour format.")            \
    X(TEXTURE_1D_ATTACHMENT, VALIDATION, "A 1D texture is no render attachment.")                  \
    X(TEXTURE_3D_FORMAT, VALIDATION, "A 3D texture's format allows 3D.")                           \
    X(TEXTURE_BLOCK_SIZE, VALIDATION, "A size is whole blocks, or unaligned compression is on.")   \
    X(TEXTURE_MIP_COUNT, VALIDATION, "A texture has from one mip to a full chain.")                \
    X(TEXTURE_SAMPLE_COUNT, VALIDATION, "A texture has 1 or 4 samples.")                           \
    X(TEXTURE_VIEW_FORMAT, VALIDATION, "View formats differ from the format by -srgb at most.")    \
    X(MULTISAMPLE_SHAPE, VALIDATION, "A multisampled texture is 2D, with one mip and one layer.")  \
    X(MULTISAMPLE_USAGE, VALIDATION, "Multisampling needs RENDER_ATTACHMENT and forbids storage.") \
    X(MULTISAMPLE_FORMAT, VALIDATION, "A multisampled texture's format allows multisampling.")     \
    X(FORMAT_RENDERABLE, VALIDATION, "RENDER_ATTACHMENT goes with a renderable format.")           \
    X(FORMAT_STORAGE, VALIDATION, "STORAGE_BINDING goes with a storage format.")                   \
    X(TRANSIENT_USAGE, VALIDATION, "TRANSIENT_ATTACHMENT goes with RENDER_ATTACHMENT alone.")      \
    X(TRANSIENT_SHAPE, VALIDATION, "A transient texture is 2D, with one mip and one layer.")       \
    X(TRANSIENT_VIEW_FORMATS, VALIDATION, "A transient texture lists no view formats.")            \
    X(RESIZE_WRAPPED, TYPE, "A wrapped texture is not resized.")                                   \
    /* Creating views */                                                                           \
    X(SWIZZLE_SYNTAX, TYPE, "A swizzle is four of the characters r, g, b, a, 0 and 1.")            \
    X(SWIZZLE_FEATURE, VALIDATION, "A swizzle other than rgba needs texture-component-swizzle.")   \
    X(ASPECT_ABSENT, VALIDATION, "The format has the aspect that is selected.")                    \
    X(VIEW_FORMAT, VALIDATION, "A view has its aspect's format or one of the view formats.")       \
    X(VIEW_USAGE, VALIDATION, "A view's usage is within its texture's.")                           \
    X(VIEW_TRANSIENT, VALIDATION, "A view of a transient texture keeps all of its usage.")         \
    X(VIEW_MIP_RANGE, VALIDATION, "A view has at least one mip, and only the texture's.")          \
    X(VIEW_LAYER_RANGE, VALIDATION, "A view has at least one layer, and only the texture's.")      \
    X(VIEW_DIMENSION, VALIDATION, "A view's dimension suits its texture's.")                       \
    X(VIEW_MULTISAMPLED, VALIDATION, "A view of a multisampled texture is 2D.")                    \
    X(VIEW_LAYER_COUNT, VALIDATION, "A view has 6 layers per cube, or 1 if it is no array.")       \
    X(VIEW_CUBE_SQUARE, VALIDATION, "The faces of a cube are square.")                             \
    /* Buffers */                                                                                  \
    X(BUFFER_MAP_USAGE, VALIDATION, "MAP_READ allows only COPY_DST, and MAP_WRITE only COPY_SRC.") \
    X(BUFFER_SIZE_LIMIT, VALIDATION, "A buffer's size is within the device's limit.")              \
    X(BUFFER_MAPPED_SIZE, RANGE, "A buffer mapped at creation has a size that 4 divides.")         \
    X(BUFFER_MAPPED_LIMIT, RANGE, "A buffer mapped at creation is within the device's limit.")     \
    X(BUFFER_ALIGNMENT, VALIDATION, "Offsets and sizes are multiples of 4; a map's offset, of 8.") \
    X(BUFFER_RANGE, VALIDATION, "A range lies within its buffer.")                                 \
    X(BUFFER_COPY_SAME, VALIDATION, "A copy between buffers has two different buffers.")           \
    X(WRITE_BUFFER_SIZE, OPERATION, "The data written to a buffer has a size that 4 divides.")     \
    X(MAP_ALREADY_PENDING, VALIDATION, "A buffer that is waiting to map is not mapped again.")     \
    X(MAP_ALREADY_MAPPED, VALIDATION, "A mapped buffer is not mapped again.")                      \
    X(MAP_MODE, VALIDATION, "A map is for exactly one of reading and writing.")                    \
    X(MAP_NOT_PENDING, OPERATION, "A map that is waited for was started and not cancelled.")       \
    X(MAPPED_RANGE_STATE, OPERATION, "A mapped range is of a mapped buffer.")                      \
    X(MAPPED_RANGE_ALIGNMENT, OPERATION, "A mapped range's offset divides by 8, its size by 4.")   \
    X(MAPPED_RANGE_BOUNDS, OPERATION, "A mapped range lies within the mapping.")                   \
    X(MAPPED_RANGE_OVERLAP, OPERATION, "The ranges of one mapping do not overlap.")                \
    /* Copies */                                                                                   \
    X(MIP_LEVEL, VALIDATION, "The texture has the mip that is named.")                             \
    X(COPY_BOUNDS, VALIDATION, "A box lies within its mip, rounded up to whole blocks.")           \
    X(COPY_BLOCK_ALIGNMENT, VALIDATION, "A box's origin and size are whole blocks.")               \
    X(COPY_WHOLE_MIP, VALIDATION, "Depth, stencil and multisampled copies cover whole layers.")    \
    X(COPY_MULTISAMPLED, VALIDATION, "Only copies between textures take a multisampled one.")      \
    X(COPY_ONE_ASPECT, VALIDATION, "A copy to or from linear data selects one aspect.")            \
    X(COPY_DEPTH, VALIDATION, "Only depth16unorm depth is written, and depth24plus is not read.")  \
    X(COPY_ALL_ASPECTS, VALIDATION, "A copy between textures selects every aspect.")               \
    X(COPY_FORMATS, VALIDATION, "The formats of a copy differ by -srgb at most.")                  \
    X(COPY_SAMPLE_COUNTS, VALIDATION, "The textures of a copy have equal sample counts.")          \
    X(COPY_OVERLAP, VALIDATION, "Source and destination share no subresource.")                    \
    /* Linear data */                                                                              \
    X(BYTES_PER_ROW_MISSING, VALIDATION, "bytes_per_row is given for several rows or layers.")     \
    X(BYTES_PER_ROW_SMALL, VALIDATION, "bytes_per_row covers a row of blocks.")                    \
    X(BYTES_PER_ROW_ALIGNMENT, VALIDATION, "In a buffer, bytes_per_row is a multiple of 256.")     \
    X(ROWS_PER_IMAGE_MISSING, VALIDATION, "rows_per_image is given for several layers.")           \
    X(ROWS_PER_IMAGE_SMALL, VALIDATION, "rows_per_image covers the copy's rows of blocks.")        \
    X(DATA_OFFSET_ALIGNMENT, VALIDATION,                                                           \
      "A buffer offset is whole blocks, 4 bytes for depth/stencil.")                               \
    X(DATA_SIZE, VALIDATION, "The data or buffer holds every byte of the copy.")                   \
    /* External images */                                                                          \
    X(SOURCE_COUNT, TYPE, "Exactly one of pixels, canvas and video is set.")                       \
    X(SOURCE_STRIDE, OPERATION, "A source's bytes_per_row covers a row.")                          \
    X(SOURCE_DATA, OPERATION, "A source's memory holds all of its rows.")                          \
    X(SOURCE_BOUNDS, OPERATION, "The copied rectangle lies within the source.")                    \
    X(SOURCE_DEPTH, OPERATION, "An external copy has one layer at most.")                          \
    X(VIDEO_VISIBLE_RECT, OPERATION,                                                               \
      "A visible rectangle is not empty and lies within the frame.")                               \
    X(VIDEO_HDR, OPERATION, "A source's peak_nits is at most 10,000, where PQ ends.")     \
    X(VIDEO_ROTATION, OPERATION, "A video frame's rotation is a multiple of 90 degrees.") \
    X(CANVAS_FORMAT, VALIDATION, "A canvas has a colour format that is not an integer one.")       \
    X(CANVAS_LAYER, VALIDATION, "A canvas's texture has the layer that is named.")                 \
    X(EXTERNAL_DIMENSION, VALIDATION, "The textures of an external copy are 2D.")                  \
    X(EXTERNAL_FORMAT, VALIDATION,                                                                 \
      "The destination has a renderable unorm or float colour format.")                            \
    /* Attachments and mipmaps */                                                                  \
    X(ATTACHMENT_SHAPE, VALIDATION, "An attachment is one mip of one layer.")                      \
    X(ATTACHMENT_ASPECTS, VALIDATION, "An attachment's view has every aspect of its texture.")     \
    X(ATTACHMENT_SWIZZLE, VALIDATION, "An attachment's view has no swizzle.")                      \
    X(ATTACHMENT_DEPTH_SLICE, VALIDATION, "depth_slice is within a 3D mip, and otherwise 0.")      \
    X(CLEAR_COLOR, VALIDATION, "A clear colour fits the format's f32, i32 or u32.")                \
    X(CLEAR_DEPTH, VALIDATION, "A clear depth is from 0 to 1.")                                    \
    X(RESOLVE_SAMPLE_COUNTS, VALIDATION, "A resolve is from 4 samples to 1.")                      \
    X(RESOLVE_TARGET, VALIDATION, "A resolve target is neither 3D nor transient.")                 \
    X(RESOLVE_SIZES, VALIDATION, "The two sides of a resolve have the same size.")                 \
    X(RESOLVE_FORMATS, VALIDATION, "A resolve's views have equal formats, as have its textures.")  \
    X(RESOLVE_FORMAT, VALIDATION, "The format of a resolve allows resolving.")                     \
    X(MIPMAP_FORMAT, VALIDATION, "Mipmaps are of uncompressed float, unorm or snorm colour.")      \
    X(MIPMAP_RANGE, VALIDATION, "The mips and layers to fill are within the texture.")             \
    X(MIPMAP_CUTOFF, VALIDATION, "An alpha cutoff is from 0 to 1.")                                \
    X(MIPMAP_NORMALS, VALIDATION, "The format can hold normals of the kind that is named.")        \
    X(BLIT_DIMENSION, VALIDATION, "The textures of a blit are 2D.")                                \
    X(BLIT_FORMAT, VALIDATION, "A blit is of non-integer colour, into an uncompressed format.")    \
    X(BLIT_REGION, VALIDATION, "A blit's rectangle is not empty, and is in a layer that exists.")  \
    /* Reads */                                                                                    \
    X(READ_FORMAT, TYPE, "A whole texture that is read is uncompressed colour or depth32float.")   \
    X(READ_FLOATS, TYPE, "Integers, stencil and compressed blocks are not read as floats.")        \
    X(READ_SIZE, RANGE, "The memory that a read is delivered to holds all of it.")                 \
    /* Encoders and submits */                                                                     \
    X(ENCODER_FINISHED, VALIDATION, "An encoder is not used once it is finished.")                 \
    X(DEBUG_GROUPS, VALIDATION, "An encoder pops each debug group that it pushed, and no other.")  \
    X(SUBMIT_USED, VALIDATION, "A command buffer is given to one submit only.")                    \
    X(SUBMIT_REPEATED, VALIDATION, "A submit lists no command buffer twice.")                      \
    X(COMMIT_REPEATED, VALIDATION, "A reservation is committed only once.")                        \
    /* The application's device */                                                                 \
    X(IMPORT_LOCKING, VALIDATION, "An import has both lock callbacks, or neither and one thread.") \
    X(IMPORT_VERSION, VALIDATION, "An imported device has Vulkan 1.1.")                            \
    X(IMPORT_TIMELINE, VALIDATION, "An imported device has timelineSemaphore enabled.")            \
    X(IMPORT_QUEUE_FAMILY, VALIDATION, "An imported queue's family can do that queue's work.")     \
    X(IMPORT_FEATURE, TYPE, "What a required feature needs is enabled in the VkDevice.")           \
    X(IMPORT_CUBE_ARRAY, VALIDATION, "A cube-array view needs imageCubeArray enabled.")            \
    X(IMPORT_SUBMIT_2, VALIDATION, "A VkSubmitInfo2 needs synchronization2 enabled.")              \
    X(EXPOSE_VIEW_USAGE, VALIDATION, "A VkImageView needs a binding or attachment usage.")         \
    /* Vulkan options */                                                                           \
    X(OPTIONS_BITS, VALIDATION, "Extra Vulkan usage and flags suit wtex and the resource.")        \
    X(OPTIONS_DEVICE_ADDRESS, VALIDATION, "A buffer's address needs bufferDeviceAddress enabled.") \
    X(OPTIONS_QUEUE_FAMILY, VALIDATION, "The adapter has each queue family that is named.")        \
    /* The application's images */                                                                 \
    X(WRAP_LAYOUT, VALIDATION, "A wrapped image has a layout, discard or swapchain.")              \
    X(WRAP_USAGE, VALIDATION, "A wrapped image's usage covers its description's.")                 \
    X(WRAP_FORMAT, VALIDATION, "A wrapped image's format matches its description's.")              \
    X(WRAP_CHANNELS, VALIDATION, "No bytes move to or from an image with red and blue swapped.")   \
    X(WRAP_FLAGS, VALIDATION, "A wrapped image has the create flags that its views need.")         \
    X(WRAP_DISCARD, VALIDATION, "A discarded image is a transfer destination or an attachment.")   \
    X(WRAP_MIPMAPS, VALIDATION, "A wrapped image that gets mipmaps is a transfer destination.")    \
    X(LAYOUT_UNKNOWN, VALIDATION, "A layout is one that wtex can leave an image in.")              \
    X(LAYOUT_USAGE, VALIDATION, "The image's usage and format allow its layout.")                  \
    X(COPY_REAL_FORMATS, VALIDATION, "A depth or stencil copy has one VkFormat on both sides.")    \
    /* Frames */                                                                                   \
    X(SWAPCHAIN_OUTSIDE_FRAME, VALIDATION, "Only a frame's encoder uses a swapchain image.")       \
    X(SWAPCHAIN_LAYOUTS, VALIDATION, "The layouts of a swapchain image are stated.")               \
    X(FRAME_ONLY, VALIDATION, "Only a frame's encoder states layouts and records reads.")          \
    X(FRAME_MIPMAPS, VALIDATION, "A frame's mipmaps, blits and conversions bind only if allowed.") \
    X(FRAME_SUBMIT, VALIDATION, "A frame's encoder is finished, not submitted.")                   \
    X(FRAME_ENDED, VALIDATION, "A frame's encoder is finished before its frame ends.")             \
    X(FRAME_READ_WAIT, OPERATION, "A frame's read is waited for only after the frame ends.")
// clang-format on

// Which rule a call broke. The names are stable; the numbers may change between versions.
typedef enum wtex_rule {
    WTEX_RULE_NONE = 0,
#define WTEX_RULE_ID(id, kind, text) WTEX_RULE_##id,
    WTEX_RULES(WTEX_RULE_ID)
#undef WTEX_RULE_ID
    WTEX_RULE_COUNT
} wtex_rule;

// The rule's id without its prefix, such as "COPY_BOUNDS". "NONE" for a value that is no rule.
const char *wtex_rule_name(wtex_rule rule);

// What the rule demands, in one sentence. "" for a value that is no rule.
const char *wtex_rule_text(wtex_rule rule);

#ifdef __cplusplus
}
#endif
#endif
