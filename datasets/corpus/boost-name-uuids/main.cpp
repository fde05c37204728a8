// Derives identifiers from names with SHA-1, and checksums them with CRC-32.
#include <boost/crc.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <cstdio>
#include <string>

enum { ROUNDS = 59000 };

int main() {
  const boost::uuids::name_generator_sha1 identify(boost::uuids::ns::oid());
  boost::crc_32_type checksum;
  std::string name(100, '.');
  for (int round = 0; round < ROUNDS; round++) {
    name[round % 100] = static_cast<char>('0' + round % 7);
    const boost::uuids::uuid identifier = identify(name);
    checksum.process_block(identifier.begin(), identifier.end());
  }
  std::printf("%08x\n", checksum.checksum());
}
