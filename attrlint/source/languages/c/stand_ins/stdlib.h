/* Stands in for <stdlib.h> where the target's library is not installed. */
#include <stddef.h>
