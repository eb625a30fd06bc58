int widen(signed char level) { return level; }
