/* Stands in for <string.h> where the target's library is not installed. */
#include <stddef.h>
