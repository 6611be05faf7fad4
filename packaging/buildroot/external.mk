include $(BR2_EXTERNAL_SIMI_PATH)/package/simi/simi.mk
