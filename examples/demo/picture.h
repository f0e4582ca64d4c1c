// The picture that the demo uses when it is given none.
#ifndef WTEX_DEMO_PICTURE_H
#define WTEX_DEMO_PICTURE_H

#include <wtex/external.h>

// A sunset whose left and right edges fade out, in straight alpha. Its memory is static.
wtex_pixels demo_picture(void);

#endif
