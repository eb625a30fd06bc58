struct Box {
  long x, y, width, height;
};

long area(struct Box box);
