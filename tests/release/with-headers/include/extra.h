#ifdef WITH_EXTRA
double scale(double by);
#endif
