// Ogre 1.12.10 hands an empty rectangle to each node that an edit misses, and then fails an
// assertion on it. This stands in front of the library's function, and skips those nodes.
#include <OgreTerrainQuadTreeNode.h>

#include <dlfcn.h>

void Ogre::TerrainQuadTreeNode::updateVertexBuffer(HardwareVertexBufferSharedPtr &posbuf,
                                                   HardwareVertexBufferSharedPtr &deltabuf,
                                                   const Rect &rect)
{
    using Update = void(TerrainQuadTreeNode *, HardwareVertexBufferSharedPtr &,
                        HardwareVertexBufferSharedPtr &, const Rect &);
    static auto *const update = reinterpret_cast<Update *>(
        dlsym(RTLD_NEXT, "_ZN4Ogre19TerrainQuadTreeNode18updateVertexBufferERNS_9SharedPtrINS_"
                         "20HardwareVertexBufferEEES4_RKNS_5TRectIlEE"));
    if (!rect.isNull())
        update(this, posbuf, deltabuf, rect);
}
