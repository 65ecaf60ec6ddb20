// Draws a terrain with Ogre Terrain along camera paths, as fast as Ogre allows: one unlit texture,
// no morphing, no derived maps, no buffer swap.
//
// Usage: ogre-driver JOB HEIGHTS.r32 SIDE CELL TEXTURE.png WIDTH HEIGHT PIXEL_ERROR PATH...
// Each PATH has one key a frame. The jobs:
//   window       prints the JSON of `relief bench` for each path, in an array
//   framebuffer  the same, drawn into a texture, so that no call waits for the X server
//   craters      the same, where a frame begins by digging a crater at the point that it looks at
//   depths=N     writes PATH.ogre.FRAME.pfm for every Nth frame
#include "crater.h"

#include <Ogre.h>
#include <OgreTerrain.h>
#include <OgreTerrainGroup.h>
#include <OgreTerrainMaterialGenerator.h>

#include <GL/gl.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <numeric>

namespace
{

constexpr int tile_side = 1025; // One larger terrain draws wrong coarse levels.
const char *const group = "General";

struct Request {
    std::string job;
    const char *heights;
    int side;
    float cell;
    const char *texture;
    unsigned width, height;
    float pixel_error;
    std::vector<const char *> paths;
};

double now_ms()
{
    return std::chrono::duration<double, std::milli>(
               std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

class DrapedProfile : public Ogre::TerrainMaterialGenerator::Profile
{
  public:
    DrapedProfile(Ogre::TerrainMaterialGenerator *parent, float map_metres)
        : Profile(parent, "draped", ""), extent(map_metres)
    {
    }

    Ogre::MaterialPtr generate(const Ogre::Terrain *terrain) override
    {
        Ogre::MaterialPtr material = Ogre::static_pointer_cast<Ogre::Material>(
            Ogre::MaterialManager::getSingleton()
                .createOrRetrieve(terrain->getMaterialName(), group)
                .first);
        material->removeAllTechniques();
        Ogre::Pass *pass = material->createTechnique()->createPass();
        pass->setLightingEnabled(false);
        Ogre::TextureUnitState *unit = pass->createTextureUnitState("drape");
        unit->setTextureFiltering(
            Ogre::TFO_BILINEAR); // Its default, and what relief's `fast` uses.
        unit->setTextureAddressingMode(Ogre::TAM_CLAMP);
        float share = terrain->getWorldSize() / extent;
        Ogre::Vector3 middle = terrain->getPosition() / extent;
        Ogre::Matrix4 to_map = Ogre::Matrix4::IDENTITY;
        to_map.setScale({share, share, 1});
        to_map.setTrans({middle.x - share / 2, 1 + middle.z - share / 2, 0});
        unit->setTextureTransform(to_map);

        Ogre::Technique *measuring = material->createTechnique();
        measuring->setSchemeName("depth");
        pass = measuring->createPass();
        pass->setVertexProgram("depth.vert");
        pass->setFragmentProgram("depth.frag");
        return material;
    }

    Ogre::MaterialPtr generateForCompositeMap(const Ogre::Terrain *terrain) override
    {
        return generate(terrain);
    }

    void requestOptions(Ogre::Terrain *terrain) override
    {
        terrain->_setMorphRequired(false);
        terrain->_setNormalMapRequired(false);
        terrain->_setLightMapRequired(false);
        terrain->_setCompositeMapRequired(false);
    }

    bool isVertexCompressionSupported() const override
    {
        return false;
    }
    Ogre::uint8 getMaxLayers(const Ogre::Terrain *) const override
    {
        return 1;
    }
    void setLightmapEnabled(bool) override
    {
    }
    void updateCompositeMap(const Ogre::Terrain *, const Ogre::Rect &) override
    {
    }
    void updateParams(const Ogre::MaterialPtr &, const Ogre::Terrain *) override
    {
    }
    void updateParamsForCompositeMap(const Ogre::MaterialPtr &, const Ogre::Terrain *) override
    {
    }

  private:
    float extent;
};

class DrapedGenerator : public Ogre::TerrainMaterialGenerator
{
  public:
    explicit DrapedGenerator(float extent)
    {
        mProfiles.push_back(OGRE_NEW DrapedProfile(this, extent));
    }
};

void load_resources(const char *texture)
{
    auto &programs = Ogre::HighLevelGpuProgramManager::getSingleton();
    programs.createProgram("depth.vert", group, "glsl", Ogre::GPT_VERTEX_PROGRAM)
        ->setSource("varying float depth; void main() { gl_Position = ftransform(); depth = "
                    "gl_Position.w; }");
    programs.createProgram("depth.frag", group, "glsl", Ogre::GPT_FRAGMENT_PROGRAM)
        ->setSource("varying float depth; void main() { gl_FragColor = vec4(depth); }");
    Ogre::Image image;
    image.load(Ogre::Root::openFileStream(texture), "png");
    Ogre::TextureManager::getSingleton().loadImage("drape", group, image);
}

// Reads a tile at a time, so that no copy of the whole file counts against Ogre's memory.
Ogre::TerrainGroup *load_terrain(Ogre::SceneManager *scene, const Request &request)
{
    int side = request.side;
    float cell = request.cell;
    auto *options = OGRE_NEW Ogre::TerrainGlobalOptions();
    options->setMaxPixelError(request.pixel_error);
    options->setDefaultMaterialGenerator(
        std::make_shared<DrapedGenerator>(cell * static_cast<float>(side - 1)));
    float tile_metres = cell * (tile_side - 1);
    auto *tiles =
        OGRE_NEW Ogre::TerrainGroup(scene, Ogre::Terrain::ALIGN_X_Z, tile_side, tile_metres);
    tiles->setOrigin({tile_metres / 2, 0, -tile_metres / 2});
    tiles->getDefaultImportSettings().minBatchSize = 17;
    tiles->getDefaultImportSettings().maxBatchSize = 65;

    std::ifstream in(request.heights, std::ios::binary);
    std::vector<float> heights(size_t{tile_side} * tile_side);
    long count = (side - 1) / (tile_side - 1);
    for (long k = 0; k < count * count; k++) {
        for (long row = 0; row < tile_side; row++) {
            long from_north = side - 1 - k / count * (tile_side - 1) - row;
            in.seekg((from_north * side + k % count * (tile_side - 1)) * long{sizeof(float)});
            in.read(reinterpret_cast<char *>(&heights[row * tile_side]), tile_side * sizeof(float));
        }
        tiles->defineTerrain(k % count, k / count, heights.data());
        tiles->loadTerrain(k % count, k / count, true);
    }
    tiles->freeTemporaryResources();
    return tiles;
}

struct Key {
    Ogre::Vector3 eye, look; // y-up
};

std::vector<Key> read_keys(const char *file)
{
    std::ifstream in(file);
    std::vector<Key> keys;
    float time = 0;
    for (Key key; in >> time >> key.eye.x >> key.eye.z >> key.eye.y >> key.look.x >> key.look.z >>
                  key.look.y;)
        keys.push_back({key.eye * Ogre::Vector3(1, 1, -1), key.look * Ogre::Vector3(1, 1, -1)});
    return keys;
}

void draw(Ogre::RenderTarget *target, const Key &key)
{
    Ogre::SceneNode *node = target->getViewport(0)->getCamera()->getParentSceneNode();
    node->setPosition(key.eye);
    node->lookAt(key.look, Ogre::Node::TS_WORLD);
    Ogre::Root::getSingleton()._fireFrameStarted();
    target->update(false);
    Ogre::Root::getSingleton()._fireFrameRenderingQueued();
    Ogre::Root::getSingleton()._fireFrameEnded();
    glFinish();
}

// `column` and `row` are the crater's south-west corner, in the tile's own samples.
void dig_in_tile(Ogre::Terrain *tile, long column, long row, float cell)
{
    Ogre::Rect rect(column, row, column + CRATER_SIDE, row + CRATER_SIDE);
    rect = rect.intersect({0, 0, tile_side, tile_side});
    if (rect.isNull())
        return;
    for (long j = rect.top; j < rect.bottom; j++) {
        float *heights = tile->getHeightData(0, j);
        for (long i = rect.left; i < rect.right; i++)
            heights[i] -=
                crater_depth(static_cast<int>(i - column), static_cast<int>(j - row), cell);
    }
    tile->dirtyRect(rect);
    tile->update(true); // The vertices, and the levels' errors: this material needs no more.
}

void dig(Ogre::TerrainGroup *tiles, const Ogre::Vector3 &middle)
{
    float cell = tiles->getTerrainWorldSize() / (tile_side - 1);
    long column = std::lround(middle.x / cell) - CRATER_SIDE / 2;
    long row = std::lround(-middle.z / cell) - CRATER_SIDE / 2;
    for (auto slots = tiles->getTerrainIterator(); slots.hasMoreElements();) {
        const Ogre::TerrainGroup::TerrainSlot *slot = slots.getNext();
        dig_in_tile(slot->instance, column - slot->x * (tile_side - 1),
                    row - slot->y * (tile_side - 1), cell);
    }
}

// Each frame digs a crater in `dug`, unless that is null.
void time_path(Ogre::RenderTarget *target, const std::vector<Key> &keys, Ogre::TerrainGroup *dug,
               double first_frame_ms)
{
    std::vector<double> times;
    std::vector<size_t> triangles;
    draw(target, keys.front());
    for (const Key &key : keys) {
        for (int k = 0; dug && k < SETTLING_FRAMES; k++)
            draw(target, key);
        double started = now_ms();
        if (dug)
            dig(dug, key.look);
        draw(target, key);
        times.push_back(now_ms() - started);
        triangles.push_back(target->getStatistics().triangleCount);
    }
    std::sort(times.begin(), times.end());
    std::sort(triangles.begin(), triangles.end());
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << R"({"first_frame_ms":)" << first_frame_ms << R"(,"frame_ms":{"median":)"
              << times[times.size() / 2] << R"(,"p99":)" << times[times.size() * 99 / 100]
              << R"(},"triangles":)" << triangles[triangles.size() / 2] << R"(,"most_triangles":)"
              << triangles.back() << R"(,"peak_mb":)"
              << static_cast<double>(usage.ru_maxrss) * 1024 / 1e6 << R"(,"renderer":")"
              << glGetString(GL_RENDERER) << R"("})";
}

void write_depth(Ogre::RenderTarget *target, const std::string &file)
{
    unsigned width = target->getWidth();
    unsigned height = target->getHeight();
    std::vector<float> depth(size_t{width} * height);
    Ogre::PixelBox box(width, height, 1, Ogre::PF_FLOAT32_R, depth.data());
    target->copyContentsToMemory(box, box);
    std::ofstream out(file, std::ios::binary);
    out << "Pf\n" << width << " " << height << "\n-1.0\n";
    for (ptrdiff_t row = height - 1; row >= 0; row--)
        out.write(reinterpret_cast<char *>(&depth[row * width]), width * sizeof(float));
}

Ogre::RenderTarget *create_framebuffer(const Request &request, Ogre::PixelFormat format)
{
    return Ogre::TextureManager::getSingleton()
        .createManual("framebuffer", group, Ogre::TEX_TYPE_2D, request.width, request.height, 0,
                      format, Ogre::TU_RENDERTARGET)
        ->getBuffer()
        ->getRenderTarget();
}

void write_depths(Ogre::Camera *camera, const Request &request, size_t every)
{
    Ogre::RenderTarget *target = create_framebuffer(request, Ogre::PF_FLOAT32_R);
    target->addViewport(camera)->setMaterialScheme("depth");
    for (const char *path : request.paths) {
        std::vector<Key> keys = read_keys(path);
        for (size_t frame = 0; frame < keys.size(); frame += every) {
            draw(target, keys[frame]);
            write_depth(target, path + (".ogre." + std::to_string(frame) + ".pfm"));
        }
    }
}

void run(const Request &request)
{
    double started = now_ms();
    (OGRE_NEW Ogre::LogManager())->createLog("", true, false, true);
    auto *root = OGRE_NEW Ogre::Root("", "", "");
    root->loadPlugin(OGRE_PLUGINS "/RenderSystem_GL");
    root->loadPlugin(OGRE_PLUGINS "/Codec_STBI");
    root->setRenderSystem(root->getAvailableRenderers().front());
    root->initialise(false);
    Ogre::RenderWindow *window =
        root->createRenderWindow("ogre", request.width, request.height, false);
    Ogre::SceneManager *scene = root->createSceneManager();
    Ogre::Camera *camera = scene->createCamera("eye");
    camera->setFOVy(Ogre::Degree(60));
    camera->setAspectRatio(static_cast<float>(request.width) / static_cast<float>(request.height));
    camera->setNearClipDistance(0.5);
    camera->setFarClipDistance(0);
    Ogre::SceneNode *node = scene->getRootSceneNode()->createChildSceneNode();
    node->setFixedYawAxis(true);
    node->attachObject(camera);
    load_resources(request.texture);
    Ogre::TerrainGroup *tiles = load_terrain(scene, request);
    const std::string depths = "depths=";
    if (request.job.rfind(depths, 0) == 0) {
        write_depths(camera, request, std::stoul(request.job.substr(depths.size())));
        return;
    }
    Ogre::RenderTarget *target =
        request.job == "window" ? window : create_framebuffer(request, Ogre::PF_BYTE_RGBA);
    target->addViewport(camera);
    draw(target, read_keys(request.paths.front()).front());
    double first_frame_ms = now_ms() - started;
    Ogre::TerrainGroup *dug = request.job == "craters" ? tiles : nullptr;
    for (size_t k = 0; k < request.paths.size(); k++) {
        std::cout << (k == 0 ? "[" : ",");
        time_path(target, read_keys(request.paths[k]), dug, first_frame_ms);
    }
    std::cout << "]" << std::endl;
}

} // namespace

int main(int argc, char **argv)
{
    try {
        if (argc < 10)
            throw std::invalid_argument("too few arguments");
        run({argv[1],
             argv[2],
             std::stoi(argv[3]),
             std::stof(argv[4]),
             argv[5],
             static_cast<unsigned>(std::stoul(argv[6])),
             static_cast<unsigned>(std::stoul(argv[7])),
             std::stof(argv[8]),
             {argv + 9, argv + argc}});
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    std::quick_exit(0); // Ogre's worker threads are still waiting.
}
