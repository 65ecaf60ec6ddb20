/* The length that a file's header promises, for formats whose drivers take its end for zeros. */
#include "gdal_plugin.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

enum { MOST_DIMENSIONS = 1024, PCRASTER_HEADER_BYTES = 256 };

/* The header of a classic netCDF file, as its format specification has it. */
typedef struct cdf_header {
    FILE *stream;
    int count_bytes, offset_bytes;
    double record_dimension; /* The index of the one that grows; or -1. */
} cdf_header;

static double take(const cdf_header *in, int bytes)
{
    double value = 0;
    for (int k = 0; k < bytes; k++)
        value = value * 256 + (getc(in->stream) & UINT8_MAX);
    return feof(in->stream) ? 0 : value;
}

static double take_count(const cdf_header *in)
{
    return take(in, in->count_bytes);
}

/* A count, and so many values, padded to four bytes. */
static void skip_values(const cdf_header *in, int bytes)
{
    fseeko(in->stream, (off_t)fmin(ceil(take_count(in) * bytes / 4) * 4, 1e15), SEEK_CUR);
}

/* A list is a tag and a count. */
static int64_t take_list(const cdf_header *in)
{
    take(in, 4);
    return (int64_t)fmin(take_count(in), 1e6);
}

static void skip_attributes(const cdf_header *in)
{
    static const int sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    for (int64_t left = take_list(in); left > 0 && !feof(in->stream); left--) {
        skip_values(in, 1);
        skip_values(in, sizes[(int)fmin(take(in, 4), 11)]);
    }
}

/* Less any padding. */
static double cdf_length(FILE *stream, int version)
{
    cdf_header in = {stream, version == 5 ? 8 : 4, version == 1 ? 4 : 8, -1};
    double records = take_count(&in);
    records = records >= UINT32_MAX ? 1 : records; /* A stream's count is unknown. */
    for (int64_t k = 0, count = take_list(&in); k < count && !feof(stream); k++) {
        skip_values(&in, 1);
        in.record_dimension = take_count(&in) == 0 ? (double)k : in.record_dimension;
    }
    skip_attributes(&in);
    double fixed_end = 0;
    double record_end = 0;
    double record_bytes = 0;
    int record_variables = 0;
    for (int64_t left = take_list(&in); left > 0 && !feof(stream); left--) {
        skip_values(&in, 1);
        bool grows = false;
        for (int k = 0, count = (int)fmin(take_count(&in), MOST_DIMENSIONS); k < count; k++)
            grows |= take_count(&in) == in.record_dimension;
        skip_attributes(&in);
        take(&in, 4);
        double size = take_count(&in);
        double end = take(&in, in.offset_bytes) + size - 3;
        fixed_end = grows ? fixed_end : fmax(fixed_end, end);
        record_end = grows ? fmax(record_end, end) : record_end;
        record_bytes += grows ? size : 0;
        record_variables += grows;
    }
    record_bytes -= record_variables == 1 ? 3 : 0; /* The records of just one are not padded. */
    return records > 0 ? fmax(fixed_end, record_end + (records - 1) * record_bytes) : fixed_end;
}

static double sample_bytes(GDALDatasetH dataset)
{
    return (double)GDALGetRasterXSize(dataset) * GDALGetRasterYSize(dataset) *
           GDALGetRasterCount(dataset) *
           GDALGetDataTypeSizeBytes(GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)));
}

static double length_in_header(FILE *stream)
{
    char start[33] = {0};
    if (fread(start, 1, 4, stream) == 4 && memcmp(start, "CDF", 3) == 0)
        return cdf_length(stream, start[3]);
    /* PCIDSK's counts blocks. */
    if (fread(start + 4, 1, 28, stream) == 28 && memcmp(start, "PCIDSK", 6) == 0)
        return 512 * strtod(start + 16, NULL);
    return 0;
}

static double promised_length(const relief_gis_file *file)
{
    GDALDatasetH dataset = file->dataset;
    if (dataset_has_driver(dataset, "ENVI") &&
        !GDALGetMetadataItem(dataset, "file_compression", "ENVI")) {
        const char *offset = GDALGetMetadataItem(dataset, "header_offset", "ENVI");
        return (offset ? strtod(offset, NULL) : 0) + sample_bytes(dataset);
    }
    if (dataset_has_driver(dataset, "PCRaster"))
        return PCRASTER_HEADER_BYTES + sample_bytes(dataset);
    bool counted = dataset_has_driver(dataset, "netCDF") || dataset_has_driver(dataset, "PCIDSK");
    FILE *stream = counted ? fopen(file->name, "rbe") : NULL;
    double length = stream ? length_in_header(stream) : 0;
    if (stream)
        fclose(stream);
    return length;
}

bool file_check_length(const relief_gis_file *file, relief_error *error)
{
    VSIStatBufL status;
    double length = promised_length(file);
    return length == 0 || VSIStatL(file->name, &status) != 0 || length <= (double)status.st_size ||
           relief_fail(error, RELIEF_ERROR_DATA, "the file is cut short, after %lld bytes",
                       (long long)status.st_size);
}
