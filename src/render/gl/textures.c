#include "render/gl/textures.h"

#include "render/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct ImageTexture {
    Texture texture;
    uint32_t version; /* Of the asset. With no texture, this version was refused. */
} ImageTexture;

typedef struct Surface {
    uint32_t id;
    bool held;
    Texture texture;
} Surface;

void texture_free(const Gl *gl, Texture *texture) {
    if (texture->framebuffer) gl->DeleteFramebuffers(1, &texture->framebuffer);
    if (texture->name) gl->DeleteTextures(1, &texture->name);
    *texture = (Texture){0};
}

static bool make_drawable(const Gl *gl, Texture *texture) {
    gl->GenFramebuffers(1, &texture->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->name, 0);
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) return false;
    gl->Scissor(0, 0, texture->width, texture->height);
    gl->ClearColor(0, 0, 0, 0);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    return true;
}

bool texture_resize(const Gl *gl, Texture *texture, int width, int height, bool drawable) {
    if (texture->name && texture->width == width && texture->height == height) return true;
    texture_free(gl, texture);
    if (width > gl->largest_texture || height > gl->largest_texture) return false;
    *texture = (Texture){.width = width, .height = height};
    gl->GenTextures(1, &texture->name);
    gl->BindTexture(GL_TEXTURE_2D, texture->name);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    if (gl->GetError() != GL_OUT_OF_MEMORY && (!drawable || make_drawable(gl, texture)))
        return true;
    texture_free(gl, texture);
    return false;
}

static uint8_t times(unsigned channel, unsigned alpha) {
    return (uint8_t)((channel * alpha + 127) / 255);
}

void texture_write(const Gl *gl, const Texture *texture, int x, int y, int w, int h,
                   const Color *pixels) {
    Color band[IMAGE_LARGEST_SIDE];
    if (w == 0) return;
    gl->BindTexture(GL_TEXTURE_2D, texture->name);
    for (int done = 0, rows = IMAGE_LARGEST_SIDE / w; done < h; done += rows) {
        if (rows > h - done) rows = h - done;
        for (int i = 0; i < w * rows; i++) {
            Color pixel = *pixels++;
            band[i] = (Color){times(pixel.r, pixel.a), times(pixel.g, pixel.a),
                              times(pixel.b, pixel.a), pixel.a};
        }
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, x, y + done, w, rows, GL_RGBA, GL_UNSIGNED_BYTE, band);
    }
}

void gl_textures_free(Textures *textures) {
    for (size_t i = 0; i < textures->image_capacity; i++)
        texture_free(textures->gl, &textures->images[i].texture);
    for (size_t i = 0; i < textures->surface_count; i++)
        texture_free(textures->gl, &textures->surfaces[i].texture);
    free(textures->images);
    free(textures->surfaces);
}

void gl_textures_begin_frame(Textures *textures) {
    const Assets *assets = textures->assets;
    textures->frame++;
    if (textures->evictions == assets->evictions) return;
    textures->evictions = assets->evictions;
    for (AssetId id = 1; id < textures->image_capacity && id <= assets->count; id++) {
        if (!assets_at(assets, id)->evicted) continue;
        texture_free(textures->gl, &textures->images[id].texture);
        textures->images[id].version = 0;
    }
}

static Texture find_image(Textures *textures, AssetId id) {
    if (id >= textures->image_capacity) {
        size_t capacity = (size_t)id * 2, known = textures->image_capacity;
        ImageTexture *images = realloc(textures->images, capacity * sizeof *images);
        if (!images) return (Texture){0};
        memset(images + known, 0, (capacity - known) * sizeof *images);
        textures->images = images;
        textures->image_capacity = capacity;
    }
    assets_use(textures->assets, id);
    ImageTexture *kept = &textures->images[id];
    const Asset *asset = assets_at(textures->assets, id);
    if (kept->version == asset->version) return kept->texture;

    const Color *pixels = image_pixels(textures->assets, id);
    if (!pixels) return (Texture){0};
    const Image *image = image_of(textures->assets, id);
    kept->version = asset->version;
    if (texture_resize(textures->gl, &kept->texture, image->width, image->height, false)) {
        texture_write(textures->gl, &kept->texture, 0, 0, image->width, image->height, pixels);
    } else {
        fprintf(stderr,
                "%s: it cannot be shown: the graphics card has no room for %d by %d pixels\n",
                asset->name, image->width, image->height);
    }
    return kept->texture;
}

/* Where the surface is, or would go. */
static size_t place_of(const Textures *textures, uint32_t id) {
    size_t low = 0, high = textures->surface_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (textures->surfaces[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Surface *find_surface(const Textures *textures, uint32_t id) {
    size_t place = place_of(textures, id);
    bool found = place < textures->surface_count && textures->surfaces[place].id == id;
    return found ? &textures->surfaces[place] : NULL;
}

Texture gl_textures_find(Textures *textures, TextureRef ref) {
    if (!(ref.flags & DRAW_FROM_SURFACE))
        return ref.id ? find_image(textures, ref.id) : (Texture){0};
    Surface *surface = find_surface(textures, ref.id);
    if (!surface) return (Texture){0};
    surface->texture.used_frame = textures->frame;
    return surface->texture;
}

static Surface *add_surface(Textures *textures, uint32_t id) {
    if (textures->surface_count == textures->surface_capacity) {
        size_t capacity = 2 * textures->surface_capacity + 16;
        Surface *surfaces = realloc(textures->surfaces, capacity * sizeof *surfaces);
        if (!surfaces) return NULL;
        textures->surfaces = surfaces;
        textures->surface_capacity = capacity;
    }
    size_t place = place_of(textures, id);
    Surface *surface = &textures->surfaces[place];
    memmove(surface + 1, surface, (textures->surface_count++ - place) * sizeof *surface);
    *surface = (Surface){.id = id};
    return surface;
}

bool gl_textures_upload(Textures *textures, const UploadRecord *upload) {
    const Gl *gl = textures->gl;
    Surface *surface = find_surface(textures, upload->surface);
    if (!surface) surface = add_surface(textures, upload->surface);
    if (!surface || !texture_resize(gl, &surface->texture, upload->width, upload->height, true))
        return false;
    texture_write(gl, &surface->texture, upload->x, upload->y, upload->w, upload->h,
                  upload->pixels);
    return true;
}

void gl_textures_end_frame(Textures *textures, const DrawList *draw_list) {
    const uint32_t *live = draw_list_data(draw_list, draw_list->live_start);
    for (uint32_t i = 0; i < draw_list->live_count; i++) {
        Surface *surface = find_surface(textures, live[i]);
        if (surface) surface->held = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < textures->surface_count; i++) {
        Surface surface = textures->surfaces[i];
        if (surface.held || surface.texture.used_frame == textures->frame) {
            surface.held = false;
            textures->surfaces[kept++] = surface;
        } else {
            texture_free(textures->gl, &surface.texture);
        }
    }
    textures->surface_count = kept;
}
