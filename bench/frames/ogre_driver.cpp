// Draws a terrain with Ogre Terrain along camera paths, as fast as Ogre allows: one unlit texture,
// no morphing, no derived maps, no buffer swap.
//
// Usage: ogre-driver HEIGHTS.r32 SIDE CELL TEXTURE.png DEPTH_EVERY PATH...
// Each PATH has one key a frame. With a DEPTH_EVERY of 0 it prints the JSON of `relief bench` for
// each, in an array. Otherwise it writes PATH.ogre.N.pfm for every DEPTH_EVERY-th frame N.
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

constexpr int width = 1280;
constexpr int height = 720;
constexpr int tile_side = 1025; // One larger terrain draws wrong coarse levels.
const char *const group = "General";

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
void load_terrain(Ogre::SceneManager *scene, const char *file, int side, float cell)
{
    auto *options = OGRE_NEW Ogre::TerrainGlobalOptions();
    options->setMaxPixelError(2);
    options->setDefaultMaterialGenerator(
        std::make_shared<DrapedGenerator>(cell * static_cast<float>(side - 1)));
    float tile_metres = cell * (tile_side - 1);
    auto *tiles =
        OGRE_NEW Ogre::TerrainGroup(scene, Ogre::Terrain::ALIGN_X_Z, tile_side, tile_metres);
    tiles->setOrigin({tile_metres / 2, 0, -tile_metres / 2});
    tiles->getDefaultImportSettings().minBatchSize = 17;
    tiles->getDefaultImportSettings().maxBatchSize = 65;

    std::ifstream in(file, std::ios::binary);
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

void time_path(Ogre::RenderWindow *window, const std::vector<Key> &keys, double first_frame_ms)
{
    std::vector<double> times;
    std::vector<size_t> triangles;
    draw(window, keys.front());
    for (const Key &key : keys) {
        double started = now_ms();
        draw(window, key);
        times.push_back(now_ms() - started);
        triangles.push_back(window->getStatistics().triangleCount);
    }
    std::sort(times.begin(), times.end());
    std::sort(triangles.begin(), triangles.end());
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << R"({"first_frame_ms":)" << first_frame_ms << R"(,"frame_ms":{"median":)"
              << times[times.size() / 2] << R"(,"p99":)" << times[times.size() * 99 / 100]
              << R"(},"triangles":)" << triangles[triangles.size() / 2] << R"(,"peak_mb":)"
              << static_cast<double>(usage.ru_maxrss) * 1024 / 1e6 << "}";
}

void write_depth(Ogre::RenderTarget *target, const std::string &file)
{
    std::vector<float> depth(size_t{width} * height);
    Ogre::PixelBox box(width, height, 1, Ogre::PF_FLOAT32_R, depth.data());
    target->copyContentsToMemory(box, box);
    std::ofstream out(file, std::ios::binary);
    out << "Pf\n" << width << " " << height << "\n-1.0\n";
    for (ptrdiff_t row = height - 1; row >= 0; row--)
        out.write(reinterpret_cast<char *>(&depth[row * width]), width * sizeof(float));
}

void write_depths(Ogre::Camera *camera, const std::vector<const char *> &paths, size_t every)
{
    Ogre::RenderTarget *target = Ogre::TextureManager::getSingleton()
                                     .createManual("depth", group, Ogre::TEX_TYPE_2D, width, height,
                                                   0, Ogre::PF_FLOAT32_R, Ogre::TU_RENDERTARGET)
                                     ->getBuffer()
                                     ->getRenderTarget();
    target->addViewport(camera)->setMaterialScheme("depth");
    for (const char *path : paths) {
        std::vector<Key> keys = read_keys(path);
        for (size_t frame = 0; frame < keys.size(); frame += every) {
            draw(target, keys[frame]);
            write_depth(target, path + (".ogre." + std::to_string(frame) + ".pfm"));
        }
    }
}

void run(const std::vector<const char *> &words)
{
    double started = now_ms();
    (OGRE_NEW Ogre::LogManager())->createLog("", true, false, true);
    auto *root = OGRE_NEW Ogre::Root("", "", "");
    root->loadPlugin(OGRE_PLUGINS "/RenderSystem_GL");
    root->loadPlugin(OGRE_PLUGINS "/Codec_STBI");
    root->setRenderSystem(root->getAvailableRenderers().front());
    root->initialise(false);
    Ogre::RenderWindow *window = root->createRenderWindow("ogre", width, height, false);
    Ogre::SceneManager *scene = root->createSceneManager();
    Ogre::Camera *camera = scene->createCamera("eye");
    camera->setFOVy(Ogre::Degree(60));
    camera->setAspectRatio(static_cast<float>(width) / height);
    camera->setNearClipDistance(0.5);
    camera->setFarClipDistance(0);
    Ogre::SceneNode *node = scene->getRootSceneNode()->createChildSceneNode();
    node->setFixedYawAxis(true);
    node->attachObject(camera);
    window->addViewport(camera);
    load_resources(words[4]);
    load_terrain(scene, words[1], std::stoi(words[2]), std::stof(words[3]));
    std::vector<const char *> paths(words.begin() + 6, words.end());
    size_t depth_every = std::stoul(words[5]);
    if (depth_every > 0) {
        write_depths(camera, paths, depth_every);
        return;
    }
    draw(window, read_keys(paths.front()).front());
    double first_frame_ms = now_ms() - started;
    for (size_t k = 0; k < paths.size(); k++) {
        std::cout << (k == 0 ? "[" : ",");
        time_path(window, read_keys(paths[k]), first_frame_ms);
    }
    std::cout << "]" << std::endl;
}

} // namespace

int main(int argc, char **argv)
{
    try {
        if (argc < 7)
            throw std::invalid_argument("too few arguments");
        run({argv, argv + argc});
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    std::quick_exit(0); // Ogre's worker threads are still waiting.
}
