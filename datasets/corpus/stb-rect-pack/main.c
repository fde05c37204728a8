// Packs sprites into atlases along a skyline.
#include <stdio.h>
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_rect_pack.h>

enum { ROUNDS = 17, SIDE = 1024, SPRITES = 2500 };
static stbrp_node nodes[SIDE];
static stbrp_rect sprites[SPRITES];

int main(void) {
  long area = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < SPRITES; i++) {
      sprites[i].w = 3 + (int)(lrand48() % 36);
      sprites[i].h = 3 + (int)(lrand48() % 36);
    }
    stbrp_context atlas;
    stbrp_init_target(&atlas, SIDE, SIDE, nodes, SIDE);
    stbrp_setup_heuristic(&atlas, STBRP_HEURISTIC_Skyline_BF_sortHeight);
    stbrp_pack_rects(&atlas, sprites, SPRITES);
    for (int i = 0; i < SPRITES; i++) area += sprites[i].was_packed * sprites[i].w * sprites[i].h;
  }
  printf("area %ld\n", area);
}
