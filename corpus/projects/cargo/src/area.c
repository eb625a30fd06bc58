struct Box {
  long x, y, width, height;
};

long area(struct Box box) { return box.width * box.height; }
