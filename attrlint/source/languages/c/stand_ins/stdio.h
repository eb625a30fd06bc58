/* Stands in for <stdio.h> where the target's library is not installed. */
#include <stddef.h>
