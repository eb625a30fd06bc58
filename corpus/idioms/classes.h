struct Big { long words[6]; };
struct Empty {};
struct Incomplete;
struct Owned { Owned(); Owned(const Owned &); ~Owned(); int id; };

struct Left { Left(); virtual ~Left(); virtual Big grow(Owned, char); virtual int log(int, ...); };
struct Right {
  virtual ~Right();
  virtual Owned pass(Big, bool, Owned);
  virtual Right *self();
  virtual short narrow(unsigned char);
};
struct Both : Left, virtual Right {
  Both();
  Both(short);
  ~Both();
  Big grow(Owned, char) override;
  Owned pass(Big, bool, Owned) override;
  Both *self() override;
  short narrow(unsigned char) override;
};
// Its member is built in place, from a method that also gets `this`.
struct Wrapper { Wrapper(); Big make() const; Big member; };

Big mixed(Empty, Owned, float _Complex, long double, Big);
void complete(Incomplete);
